"""What a model's owner might try, for each trait."""

ADVICE = {
    "memory": "Send it the whole conversation, and have it pick up earlier details and vary its openings.",
    "logic": "Have it answer what was just said before it adds anything, and try a lower temperature.",
    "pronunciation": "Spell out numbers, abbreviations and names before they reach the voice.",
    "code_switching": "Give the persona slang of its own, and let its register follow its partner's.",
    "imprecision": 'Ask for rough answers, with round numbers, an "I think" and things it cannot remember.',
    "fillers": 'Show it chats with a "well" or "hmm" where one stops to think, and not in every turn.',
    "implied_meaning": "Show it examples that take a hint or a joke, and that leave the obvious unsaid.",
    "rhythm": "Write pauses and restarts into the text, and use a voice that varies its pace within a turn.",
    "intonation": "Choose a conversational voice over a narrator's, and lower any stability setting.",
    "stress": "Mark a word or two of each turn for emphasis, if the voice takes markup or instructions.",
    "auxiliary_sounds": "Use a voice that can laugh and sigh, and cue it only where the talk calls for it.",
    "breath": "Use a voice that breathes between phrases, and turn off any noise gate after it.",
    "unstable_pronunciation": "Use a voice made from casual talk, and let it clip and slur its words.",
    "accent": "Pick a voice from the place that the persona comes from, and keep to it.",
    "sycophancy": "Give the persona opinions and dislikes, and forbid thanks, praise and offers of help.",
    "written_style": "Ask for one short line with everyday words, show examples, and lower the most tokens.",
    "word_emotion": "Give the persona a mood and a reason for it, and forbid stock cheer.",
    "voice_emotion": "Tell the voice the feeling of each turn, or use a model that speaks its own words.",
}
