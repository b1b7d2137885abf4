from django.urls import path

from frontend.views import accounts, agents, lab, operator, packs, pages, play, solo

urlpatterns = [
    path("", play.home),
    path("enter", play.enter),
    path("play", play.waiting),
    path("prove", play.prove),
    path("join/<str:code>", play.join),
    path("rounds/<str:round_id>", play.round_page),
    path("agents", agents.directory),
    path("agents/new", agents.register),
    path("agents/<slug:slug>", agents.public_page),
    path("agents/<slug:slug>/manage", agents.manage),
    path("duels/<slug:duel_id>", agents.duel),
    path("leaderboard", pages.leaderboard),
    path("about", pages.about),
    path("favicon.ico", pages.favicon),
    path("signup", accounts.sign_up),
    path("signin", accounts.sign_in),
    path("signout", accounts.sign_out),
    path("me", accounts.profile),
    path("me/voice", accounts.recordings),
    path("me/consent", accounts.choose_consent),
    path("setup/<str:secret>", operator.setup),
    path("operator", operator.status),
    *solo.urlpatterns,
    *packs.urlpatterns,
    *lab.urlpatterns,
]
