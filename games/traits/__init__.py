"""Players' ratings of a witness's traits."""
