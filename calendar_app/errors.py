"""Calendar's refusals, in Google's words."""

from google_api.errors import GoogleError


def not_found() -> GoogleError:
    return GoogleError(404, "notFound", "Not Found")


def required(message: str) -> GoogleError:
    return GoogleError(400, "required", message)


def invalid(message: str = "Invalid Value") -> GoogleError:
    return GoogleError(400, "invalid", message)


def forbidden(reason: str = "forbidden", message: str = "Forbidden") -> GoogleError:
    return GoogleError(403, reason, message, domain="global" if reason == "forbidden" else "calendar")


def duplicate() -> GoogleError:
    return GoogleError(409, "duplicate", "The requested identifier already exists.")


def already_deleted() -> GoogleError:
    return GoogleError(410, "deleted", "Resource has been deleted")


def empty_range() -> GoogleError:
    message = "The specified time range is empty."
    return GoogleError(400, "timeRangeEmpty", message, domain="calendar", parameter="timeMax")


def needs_role(role: str) -> GoogleError:
    return forbidden("requiredAccessLevel", f"You need to have {role} access to this calendar.")


def not_organizer() -> GoogleError:
    message = "Shared properties can only be changed by the organizer of the event."
    return forbidden("forbiddenForNonOrganizer", message)


def full_sync_required() -> GoogleError:
    message = "Sync token is no longer valid, a full sync is required."
    return GoogleError(410, "fullSyncRequired", message, domain="calendar", parameter="syncToken")
