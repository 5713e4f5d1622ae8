"""What a check of the infrastructure has found."""

from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    severity: Severity
    subject: str
    detail: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.detail}"
