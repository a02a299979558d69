"""Drive's refusals that more than one place makes."""

from google_api.errors import GoogleError


def file_not_found(file_id: str) -> GoogleError:
    return not_found("File", file_id, "fileId")


def not_found(what: str, id: str, parameter: str) -> GoogleError:
    return GoogleError(404, "notFound", f"{what} not found: {id}.", parameter=parameter)


def forbidden(reason: str, message: str) -> GoogleError:
    return GoogleError(403, reason, message)


def insufficient_permissions() -> GoogleError:
    return forbidden(
        "insufficientFilePermissions", "The user does not have sufficient permissions for this file."
    )


def not_writable(
    message: str = "The resource body includes fields which are not directly writable.",
) -> GoogleError:
    return forbidden("fieldNotWritable", message)


def required(parameter: str, message: str) -> GoogleError:
    return GoogleError(400, "required", message, parameter=parameter)


def second_parent() -> GoogleError:
    return forbidden("cannotAddParent", "Increasing the number of parents is not allowed")


def insufficient_scopes(message: str) -> GoogleError:
    return forbidden("insufficientScopes", message)
