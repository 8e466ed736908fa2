"""Searches the ClinicalTrials.gov API v2 page by page, with a pause between pages."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import sleep
from typing import Any

import requests
import tenacity
from requests.exceptions import InvalidSchema, InvalidURL, MissingSchema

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


class _TransientError(KgError):
    """A failure that may pass. `retry_after` is the wait in seconds that the server asked for."""

    def __init__(self, problem: str, retry_after: float = 0) -> None:
        super().__init__(f"{problem}. Try again later, or build from a saved reply with --from.")
        self.problem, self.retry_after = problem, retry_after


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
    with requests.Session() as client:  # The site's firewall refuses httpx's TLS handshake.
        while True:
            size = {"pageSize": str(min(_PAGE_SIZE, limit - len(studies)))}
            page = _retrying()(_page, client, url, query | paging | size)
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


def _retrying() -> tenacity.Retrying:
    def error(state: tenacity.RetryCallState) -> Any:
        return state.outcome and state.outcome.exception()

    def announce(state: tenacity.RetryCallState) -> None:
        log.info("%s. Trying again in %.0f s.", error(state).problem, state.upcoming_sleep)

    return tenacity.Retrying(
        sleep=sleep,
        retry=tenacity.retry_if_exception_type(_TransientError),
        wait=lambda state: max(tenacity.wait_exponential()(state), error(state).retry_after),
        stop=lambda state: state.attempt_number > _RETRIES or state.upcoming_sleep > _LONGEST_WAIT,
        before_sleep=announce,
        reraise=True,
    )


def _page(client: requests.Session, url: str, parameters: dict[str, str]) -> dict[str, Any]:
    try:
        response = client.get(url, params=parameters, timeout=_TIMEOUT_SECONDS)
    except (InvalidURL, InvalidSchema, MissingSchema) as error:
        raise UsageError(f"--api-url is not a web address: {error}") from error
    except requests.RequestException as error:
        raise _TransientError(f"{url} cannot be reached ({error})") from error
    if response.status_code in (408, 429) or response.status_code >= 500:
        raise _TransientError(f"{url} answered {response.status_code}", _retry_after(response))
    if response.status_code == 403:
        raise KgError(
            f"{url} refused this client with 403. Open {response.url} in a browser, "
            "save the reply, and build from that file with --from."
        )
    if not response.ok:
        detail = " ".join(response.text.split())[:300]
        raise KgError(f"{url} refused the search with {response.status_code}: {detail}")
    with suppress(ValueError):
        if isinstance(page := response.json(), dict) and isinstance(page.get("studies"), list):
            return page
    raise _TransientError(f"{url} sent something other than a page of studies")


def _retry_after(response: requests.Response) -> float:
    """The seconds that Retry-After asks for. It holds either a number or a date."""
    value = response.headers.get("Retry-After", "")
    try:
        if value.isdecimal():
            return float(value)
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
