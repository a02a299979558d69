"""The MCP SDK's own client, for tests that are not async."""

import json
import ssl
from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Unused, but each client would take 20 ms to build its own.


@asynccontextmanager
async def over_http(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120, verify=_TLS) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        yield client


class HardError(Exception):
    pass


class Tools:
    """`tools.get_emails(folder="Sent")` gives the parsed result, or raises `HardError`."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def listed(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, name, arguments):
        return self.portal.call(self.client.call_tool, name, arguments)

    def __getattr__(self, tool):
        def parsed(**arguments):
            result = self.call(tool, arguments)
            if result.is_error:
                raise HardError(result.content[0].text)
            return json.loads(result.content[0].text)

        return parsed
