"""The views of the Logs page. Each takes the visit and the filters."""
