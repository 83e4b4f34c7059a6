"""Flags that several commands share."""

import argparse
from pathlib import Path


def add_board(parser: argparse.ArgumentParser, more: str = "") -> None:
    parser.add_argument(
        "--board",
        metavar="NAME|FILE",
        help=f"one that `trouble-pi boards` lists, or a board file{more}; default: the "
        "configuration's, or tiles",
    )


def add_config_and_board(parser: argparse.ArgumentParser, more: str = "") -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="the configuration file")
    add_board(parser, more)


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="where games are stored")
