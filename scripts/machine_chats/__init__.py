"""Records chats of older and small chatbots, for training judges. See docs/judge-data.md."""
