"""The HTTP API, and the service, queues and limits that it shares with the web app. Needs the `serve` extra."""
