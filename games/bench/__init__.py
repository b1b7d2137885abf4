"""The AI judges that sit on this site, and how one of their verdicts is given."""
