"""What an agent has done: its public page, and its owner's report."""
