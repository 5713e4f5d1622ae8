"""The backend of a deployment: its gateway, over HTTP."""
