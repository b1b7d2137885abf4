"""The questioner of "Prove you're human". It asks and reacts; the bench's judges give the verdict."""
