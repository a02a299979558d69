from google_api.discovery import Json
from google_api.handlers import GoogleRequest, google_method
from mail.api.gmail import requests
from mail.api.gmail.requests import hex_id, mailbox_user, touch
from mail.api.gmail.resources import access_shown, message_resource
from mail.listing import page_of
from mail.mailbox import access_message


@google_method("gmail.users.messages.list")
def list_messages(
    request: GoogleRequest,
    *,
    user_id: str,
    q: str | None,
    label_ids: list[str],
    include_spam_trash: bool,
    max_results: int,
    page_token: str | None,
) -> Json:
    user = mailbox_user(request, user_id)
    found = requests.search(request, user, q, label_ids, include_spam_trash)
    page = page_of(found, requests.page_size(max_results), requests.position_in(page_token, "messages", user))
    requests.touch_rows(user, page.rows)
    items = [{"id": row.key, "threadId": row.thread_id} for row in page.rows]
    return requests.list_answer("messages", items, page, user)


@google_method("gmail.users.messages.get")
def get_message(
    request: GoogleRequest, *, user_id: str, id: str, format: str, metadata_headers: list[str]
) -> Json:
    requests.require_format(request, format)
    message = access_message(mailbox_user(request, user_id), hex_id(id))
    touch([message], access_shown(request, message, format))
    return message_resource(message, format, metadata_headers)
