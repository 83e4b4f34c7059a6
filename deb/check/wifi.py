"""Wi-Fi in the guest: the kernel's simulated radios, for the Pi, a router and a phone."""

import re

from .guest import Guest, shown

_PHONE, _ROUTER = "ip netns exec phone", "ip netns exec router"
_KEY = "the router's key"
_ADDRESS = "journalctl -b -o cat -u trouble-pi | grep 'The companion is at' | tail -n 1"


def radios(guest: Guest) -> None:
    """wlan0 is the Pi's. The others are in other computers, as far as it can tell."""
    guest.do("""
        systemctl stop NetworkManager wpa_supplicant; modprobe mac80211_hwsim radios=3
        udevadm settle; ip netns add router; ip netns add phone
        iw phy phy1 set netns name router; iw phy phy2 set netns name phone
        systemctl start NetworkManager""")


def _supplicant(where: str, radio: str, name: str, *settings: str) -> str:
    network = "\n".join([f'ssid="{name}"', *settings])
    return f"""
        {where} sh -c 'kill $(ip netns pids $(ip netns identify) | grep -vx $$)' || true; sleep 2
        cat >/run/{radio}.conf <<'END'\nnetwork={{\n{network}\n}}\nEND
        {where} wpa_supplicant -B -i {radio} -c /run/{radio}.conf"""


def router(guest: Guest, name: str, subnet: str) -> None:
    """In place of any earlier one."""
    access_point = ("mode=2", "frequency=2412", "key_mgmt=WPA-PSK", "proto=RSN", f'psk="{_KEY}"')
    guest.do(f"""
        {_supplicant(_ROUTER, "wlan1", name, *access_point)}
        {_ROUTER} ip address flush wlan1; {_ROUTER} ip address add {subnet}.1/24 dev wlan1
        {_ROUTER} dnsmasq --port=0 --pid-file= -9 --dhcp-option=option:router \\
            --dhcp-range={subnet}.20,{subnet}.20""")


def as_imager_leaves_it(guest: Guest) -> None:
    radios(guest)
    router(guest, "home", "192.168.1")
    guest.do(f"""
        nmcli connection add type wifi con-name preconfigured ssid home wifi.mode infrastructure \\
            wifi-sec.key-mgmt wpa-psk wifi-sec.psk "{_KEY}" """)
    guest.until("ip address show wlan0 | grep 192.168.1.20")


def with_comitup(guest: Guest, said: str) -> str:
    """Returns the password that setup `said`."""
    password = "".join(re.findall(r"under the board: (\S+)", said))
    shown("setup installs comitup", password, said)
    guest.until("grep 'state to CONNECTED' /var/log/comitup.log")
    left = guest.attempt("journalctl -b -u NetworkManager | grep 'wlan0.*activated ->'")[1]
    shown("the Pi stays on its network meanwhile", not left, left)
    return password


def in_another_house(guest: Guest, password: str) -> None:
    radios(guest)
    router(guest, "grandparents", "192.168.7")
    guest.do("systemctl restart comitup")
    scan = f"{_PHONE} ip link set wlan2 up; {_PHONE} iw wlan2 scan"
    seen = guest.until(f"{scan} | awk -v RS='(^|\\n)BSS ' /SSID:.trouble-/ | grep -A99 SSID:")
    name = seen.split()[1]
    shown(f"with its network gone, the Pi offers {name}, with WPA2", "RSN:" in seen, seen)

    page = f"{_PHONE} curl -fsS -m 60 http://10.41.0.1"
    guest.do(f"{_PHONE} ip address add 10.41.0.99/24 dev wlan2")
    for what, key in (("no", "key_mgmt=NONE"), ("a wrong", 'psk="a wrong guess"')):
        guest.do(f"{_supplicant(_PHONE, 'wlan2', name, key)}; sleep 20")
        shown(f"a phone with {what} password is kept out", guest.attempt(f"{page}:8080/")[0])
    guest.do(_supplicant(_PHONE, "wlan2", name, f'psk="{password}"'))
    guest.until(f"{_PHONE} busybox udhcpc -nq -i wlan2 -s /bin/true 2>&1 | grep 'lease of 10.41'")
    guest.until(f"{page}:8080/api/state")
    logged = guest.until(f"{_ADDRESS} | grep 10.41.0.1")
    shown("with the password it gets an address, and opens the companion", logged)

    guest.until(f"{page}/ | grep grandparents")
    guest.do(f"""{page}/connect -d ssid=grandparents --data-urlencode "password={_KEY}" """)
    guest.until(f"{_ROUTER} curl -fsS -m 20 http://192.168.7.20:8080/api/state")
    logged = guest.until(f"{_ADDRESS} | grep 192.168.7.20")
    both = guest.do("nmcli connection show")
    shown("it joins the network that the phone gave, and logs that address", logged)
    shown("it still knows the old one", "preconfigured" in both, both)
    # The later boots have no radio.
    guest.do("systemctl disable comitup")
