"""Searches the ClinicalTrials.gov API v2, page by page and politely."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import sleep
from typing import Any

import httpx

from kgplatform.core.errors import KgError, UsageError

log = logging.getLogger(__name__)

API_URL = "https://clinicaltrials.gov/api/v2"
DEFAULT_LIMIT = 1_000
STATUSES = (
    *("ACTIVE_NOT_RECRUITING", "COMPLETED", "ENROLLING_BY_INVITATION", "NOT_YET_RECRUITING"),
    *("RECRUITING", "SUSPENDED", "TERMINATED", "WITHDRAWN", "AVAILABLE", "NO_LONGER_AVAILABLE"),
    *("TEMPORARILY_NOT_AVAILABLE", "APPROVED_FOR_MARKETING", "WITHHELD", "UNKNOWN"),
)
# Contacts, sites and tables of results are most of a record, and are not asked for.
_FIELDS = (
    *("IdentificationModule", "StatusModule", "LeadSponsorName", "BriefSummary"),
    *("ConditionsModule", "DesignModule", "ArmsInterventionsModule", "OutcomesModule"),
    *("EligibilityModule", "AdverseEventsModule"),
    *("ConditionBrowseModule", "InterventionBrowseModule"),
)
_PAGE_SIZE = 200
_PAUSE_SECONDS = 1  # No rate limit is published. This is the site's Crawl-delay.
_LONGEST_WAIT = 120
_TIMEOUT_SECONDS = 60
_RETRIES = 5
_MOST_IDLE_PAGES = 20


@dataclass(frozen=True)
class Search:
    condition: str | None = None
    intervention: str | None = None
    term: str | None = None
    statuses: Sequence[str] = ()

    def parameters(self) -> dict[str, str]:
        statuses = ["_".join(each.upper().replace("-", " ").split()) for each in self.statuses]
        if unknown := [status for status in statuses if status not in STATUSES]:
            raise UsageError(f"There is no status {unknown[0]}. Choose from {', '.join(STATUSES)}.")
        given = {
            "query.cond": self.condition,
            "query.intr": self.intervention,
            "query.term": self.term,
            "filter.overallStatus": ",".join(statuses),
        }
        return {name: value for name, value in given.items() if value and value.strip()}


def fetch_studies(search: Search, limit: int, api_url: str) -> tuple[list[Any], int | None]:
    """Up to `limit` studies, and how many the search matches."""
    url = f"{api_url.rstrip('/')}/studies"
    query = search.parameters() | {"fields": ",".join(_FIELDS)}
    studies: list[Any] = []
    paging, total, tokens, idle = {"countTotal": "true"}, None, set(), 0
    with httpx.Client(timeout=_TIMEOUT_SECONDS, follow_redirects=True) as client:
        while True:
            size = {"pageSize": str(min(_PAGE_SIZE, limit - len(studies)))}
            page = _page(client, url, query | paging | size)
            found = page.get("studies") or []
            studies += found
            if total is None and isinstance(page.get("totalCount"), int):
                total = page["totalCount"]
            log.info("Fetched %s studies.", f"{min(len(studies), limit):,}")
            # Only a missing token ends a search: a page before the last may be empty.
            token = str(page.get("nextPageToken") or "")
            if not token or len(studies) >= limit:
                return studies[:limit], total
            idle = 0 if found else idle + 1
            if token in tokens or idle > _MOST_IDLE_PAGES:
                raise KgError(f"{url} keeps sending pages with nothing new. Try again later.")
            tokens.add(token)
            paging = {"pageToken": token}
            sleep(_PAUSE_SECONDS)


def _page(client: httpx.Client, url: str, parameters: dict[str, str]) -> dict[str, Any]:
    for attempt in range(_RETRIES + 1):
        wait = 2.0**attempt
        try:
            response = client.get(url, params=parameters)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            raise UsageError(f"--api-url is not a web address: {error}") from error
        except httpx.RequestError as error:
            problem = f"cannot be reached ({error or type(error).__name__})"
        else:
            if response.status_code in (408, 429) or response.is_server_error:
                problem = f"answered {response.status_code}"
                wait = max(wait, _retry_after(response))
            elif not response.is_success:
                detail = " ".join(response.text.split())[:300]
                raise KgError(f"{url} refused the search with {response.status_code}: {detail}")
            elif (page := _parsed(response)) is not None:
                return page
            else:
                problem = "sent something other than a page of studies"
        if attempt == _RETRIES or wait > _LONGEST_WAIT:
            break
        log.info("%s %s. Trying again in %.0f s.", url, problem, wait)
        sleep(wait)
    raise KgError(f"{url} {problem}. Try again later, or build from a saved reply with --from.")


def _parsed(response: httpx.Response) -> dict[str, Any] | None:
    try:
        page = response.json()
    except ValueError:
        return None
    return page if isinstance(page, dict) and isinstance(page.get("studies"), list) else None


def _retry_after(response: httpx.Response) -> float:
    """The header holds either seconds or a date."""
    value = response.headers.get("Retry-After", "")
    try:
        if value.isdecimal():
            return float(value)
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
