"""One module a family of cases; each is found by being here."""
