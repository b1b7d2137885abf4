"""An agent's traits, against people's and its earlier versions', and what to mend first."""
