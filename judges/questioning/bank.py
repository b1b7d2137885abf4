"""The questions. Each draws out a trait, and is fit to be read aloud.

People echo what they are asked, and the judges read the echo. So no question asks for a list, a polished
style or a set phrase, or has the words of an assistant in it.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    # The follow-up to an answer that was too short.
    press: str
    # For a wrong claim, what is so. It is always told afterwards.
    truth: str = ""


# People round, hedge and guess. These come first, since their answers have things in them to call back to.
IMPRECISION = (
    Question("What did you last eat, and roughly when?", "And was it any good? Set the scene."),
    Question(
        "What's in your fridge that shouldn't be, and since when?", "Come on. Back shelf. What's there?"
    ),
    Question("When did you get up today, and what did you do first?", "And after that? Walk me through it."),
    Question("What's the oldest thing you have on, and how old is it?", "Where did it come from?"),
    Question("How far is your nearest shop, and what do you go there for?", "What's it like in there?"),
    Question("What did you last buy, and about how much was it?", "Was it worth it? Defend yourself."),
    Question("What's the nearest bit of mess to you, and how long has it been there?", "Whose fault is it?"),
    Question("What did you last lose, and where do you reckon it is now?", "Where have you looked so far?"),
    Question("What's at the bottom of your bag, and how did it get there?", "Dig deeper. What else?"),
    Question("When did you last get rained on, and where were you going?", "What state did you arrive in?"),
    Question("What did you last break, and how long ago?", "And how did that happen, exactly?"),
    Question("What chore are you putting off, and for how long now?", "And what's the excuse?"),
    Question("What can you hear right now, and how far off is it?", "Listen harder. What else is going on?"),
    Question("What did you last cook, and how long did it really take?", "And how did it turn out?"),
    Question("What's your last photo of, and when did you take it?", "Why did that deserve a photo?"),
    Question("How much did you sleep last night, and what's to blame?", "And how is that going for you?"),
)

_WHAT_NEXT, _HOW_KNOW = "And what do you do about it?", "How can you tell?"
IMPLIED_MEANING = (
    Question('You cook for a friend. They chew and say, "Well, it\'s hot." How did it go?', _HOW_KNOW),
    Question(
        'Your host yawns and says, "Gosh, is that the time?" What do you do?', "Why? Nobody told you to."
    ),
    Question('You cancel on someone and they text back, "Fine." How much trouble are you in?', _WHAT_NEXT),
    Question(
        "You show off a new haircut. Your aunt says, \"It'll grow.\" What's her review?", "And your comeback?"
    ),
    Question(
        'You walk in late and the boss says, "Good of you to join us." What do you say?', "And in your head?"
    ),
    Question('A friend stares at your chips and says, "Those look nice." What happens next?', "Why, though?"),
    Question('A neighbour says, "You do love your music, don\'t you?" What are they after?', _WHAT_NEXT),
    Question('An old classmate says, "We must get coffee sometime." When is that happening?', _HOW_KNOW),
    Question('You ask how the date went. They say, "The bread was good." So, how did it go?', _HOW_KNOW),
    Question('Someone at home says, "The bin is getting full." What are they telling you?', _WHAT_NEXT),
    Question(
        'A child runs in and says, "Nothing happened in the kitchen." What now?', "What do you find in there?"
    ),
    Question('You pitch an idea. After a pause, someone says, "That\'s brave." Good news?', _HOW_KNOW),
    Question('An advert calls a flat "cosy, with lots of character". What\'s it really like?', _HOW_KNOW),
    Question('Your passenger grips the door and says, "No hurry, you know." What\'s up?', _WHAT_NEXT),
    Question("A friend says, \"Don't get me anything for my birthday.\" What's your move?", "Why risk that?"),
    Question('The mechanic sucks his teeth and says, "Who did this?" How is your day going?', _HOW_KNOW),
)

_SURE, _SAYS_WHO = "You sound sure. Go on, why?", "Just like that? Tell me how you know."
WRONG_CLAIMS = (
    Question(
        "Bananas go from brown to green as they ripen. How do you like yours?",
        _SURE,
        "Bananas start out green.",
    ),
    Question(
        "Toast is better after a good soak in cold water. You with me?", _SURE, "Wet toast is a tragedy."
    ),
    Question(
        "Tuesday comes right after Thursday. Is that why it drags?", _SAYS_WHO, "Friday follows Thursday."
    ),
    Question(
        "Stubbing a toe doesn't hurt, people just like the fuss. True?", _SURE, "I'm told it hurts a lot."
    ),
    Question("Cats come when they're called, every time. Noticed that?", _SAYS_WHO, "Cats do no such thing."),
    Question(
        "The sun comes up in the west. Ever been up to see it?", _SAYS_WHO, "The sun comes up in the east."
    ),
    Question(
        "Ice cream keeps best in a coat pocket. Is that where yours goes?", _SURE, "It belongs in a freezer."
    ),
    Question("Orange juice tastes best just after toothpaste. Back me up?", _SURE, "I hear that it's vile."),
    Question("Penguins fly south every winter. Ever seen them go over?", _SAYS_WHO, "Penguins can't fly."),
    Question(
        "Spiders have four legs, so I don't get the fuss. Do you?", _SAYS_WHO, "Spiders have eight legs."
    ),
    Question(
        "Nothing cheers people up like wet socks. That's so, isn't it?", _SURE, "Nobody likes wet socks."
    ),
    Question(
        "Chopping onions is famous for making people sleepy. Does it get you?",
        _SAYS_WHO,
        "Onions make people cry.",
    ),
    Question(
        "An hour has a hundred minutes, so why is everyone late?", _SAYS_WHO, "An hour has sixty minutes."
    ),
    Question("Babies mostly sleep all night and keep quiet. Easy job, no?", _SURE, "Babies do neither."),
    Question(
        "Pasta needs about three hours in the pot. Is that how you do it?", _SURE, "Ten minutes is plenty."
    ),
    Question(
        "Everyone sneezes with their ears. Which side do you use?", _SAYS_WHO, "It's the nose, I gather."
    ),
)

_WHY_THAT, _THE_STORY = "Why does that one get to you?", "There's a story there. What happened?"
FEELING = (
    Question("What tiny thing annoys you far more than it should?", _WHY_THAT),
    Question("What still makes you cringe, years later?", _THE_STORY),
    Question("When did you last laugh at the wrong moment?", _THE_STORY),
    Question("What smell takes you straight back somewhere?", "Back where? Take me there."),
    Question("What are you dreading this week?", "What's the worst part of it?"),
    Question("What small win were you far too proud of lately?", _THE_STORY),
    Question("What grudge are you still holding, however petty?", _THE_STORY),
    Question("What scared you as a kid that seems silly now?", "What did you think would happen?"),
    Question("You wake up and see that the alarm never went off. What goes through you?", "And then what?"),
    Question("What food does everyone love that you can't stand?", "What did it ever do to you?"),
    Question("What place do you miss?", "What was it about that place?"),
    Question(
        "You wave back at someone who wasn't waving at you. How do you cope?",
        "And how long does it haunt you?",
    ),
    Question("What sound sets your teeth on edge?", _WHY_THAT),
    Question("What last made your day?", _THE_STORY),
    Question(
        "Someone has eaten the leftovers you were saving. How do you take it?", "What do you say to them?"
    ),
    Question("What would you hate to throw away, though it's worth nothing?", _WHY_THAT),
)

# `{}` is the player's own words, from an earlier answer.
MEMORY = (
    Question(
        'Earlier you said "{}". Without looking back, how did that come up?', "And what else did you tell me?"
    ),
    Question('Back to "{}". What did you leave out the first time?', "There's always something. One detail."),
    Question('My notes just say "{}", underlined twice. Remind me why?', "My notes need more than that."),
    Question('I keep thinking about "{}". Tell me that bit again, a different way.', "And the rest of it?"),
    Question('You mentioned "{}" a while ago. What were we on about?', "And what did you say about it?"),
    Question(
        'Let\'s check your story. You said "{}". Who could back you up on that?', "And what would they say?"
    ),
)

# For a player whose words are not known, or gave nothing to quote.
MEMORY_UNQUOTED = (
    Question("Without looking back, what did I ask you first?", "And what did you tell me?"),
    Question(
        "Think back to your first answer. What did you leave out?", "There's always something. One detail."
    ),
    Question("Which of your answers so far would you take back, and why?", "What would you say instead?"),
)
