"""Questions at the terminal, answered by a number, a name or its first letters."""

from collections.abc import Mapping

from ..common.errors import Problem


class NoAnswer(Problem):
    pass


class Questions:
    def __init__(self, may_assume: bool) -> None:
        """With `may_assume`, the default stands where there is nobody to answer."""
        self._may_assume = may_assume

    def typed(self, question: str, default: str = "") -> str:
        """Without a default, it asks until something is typed."""
        while True:
            try:
                answer = input(f"{question} [{default}] " if default else f"{question} ")
            except EOFError:
                print()
                if not (self._may_assume and default):
                    raise NoAnswer(
                        f"no answer came to `{question}` Run this at a terminal."
                    ) from None
                answer = ""
            except UnicodeDecodeError:
                continue
            if answer := answer.strip().strip("\"'") or default:
                return answer

    def choose(self, question: str, options: Mapping[str, str], default: str = "") -> str:
        """`options` has what is said of each, by its name."""
        width = max(map(len, options))
        for number, (name, about) in enumerate(options.items(), 1):
            print(f"  {number}. {name:<{width}}  {about}".rstrip())
        default = next((name for name in options if name.lower() == default.lower()), "")
        while True:
            answer = self.typed(question, default).lower().removesuffix(".")
            exact = [name for n, name in enumerate(options, 1) if answer in (str(n), name.lower())]
            begun = [
                name
                for name, about in options.items()
                if name.lower().startswith(answer) or about.lower().startswith(answer)
            ]
            if len(fitting := exact or begun) == 1:
                return fitting[0]
            print(f"Type a number from 1 to {len(options)}, or one of those names.")

    def agree(self, question: str) -> bool:
        while True:
            answer = self.typed(f"{question} Yes or no?", "yes").lower()
            if answer in ("y", "yes", "n", "no"):
                return answer.startswith("y")
