"""What the trained judges of conversations share: reading a chat, calibration, and leaving corpora out."""
