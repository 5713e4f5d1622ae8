from enum import StrEnum


class Pack(StrEnum):
    STANDARD = "standard"
    BASIC = "basic"
