"""English, which any other language falls back on. docs/changing.md shows how to add one."""

WORDS = {
    # The language's own name, and then the sidebar, whose headings and buttons are in capitals.
    "name": "English",
    "side_score": "SCORE",
    "side_best": "BEST",
    "side_moves": "MOVES",
    "key_hint": "HINT",
    "key_undo": "UNDO",
    "key_back": "BACK",
    "key_new": "NEW",
    "note_unsaved": "Not\nsaving",
    "note_battery": "Low\nbattery",
    "note_menu": "Try the\nMenu",
    "note_demo": "Demo",
    "note_over": "Game\nover",
    # One word for each new highest tile, from 8. The last serves for the rest.
    "cheers": "Nice! Tidy! Neat! Sharp! Bold! Slick! Huge! Epic! Wow! Wild! Giant! Titan!",
    # The cards.
    "card_made": "You made {}!",
    "card_lost": "No moves left",
    "card_best": "New best!",
    "score": "Score",
    "best": "Best",
    "moves": "Moves",
    "card_new": "A: new game",
    "card_go_on": "A: keep playing",
    "card_undo": "B: undo",
    "card_hide": "Pad: see the board",
    # The menu's items, and then their choices.
    "resume": "Resume",
    "new_game": "New game",
    "size": "Board size",
    "rules": "Rules",
    "volume": "Volume",
    "rumble": "Rumble",
    "undo": "Undo",
    "hints": "Hints",
    "animation": "Animation",
    "theme": "Theme",
    "language": "Language",
    "statistics": "Statistics",
    "demo": "Demo",
    "help": "How to play",
    "programs": "Programs",
    "arcade": "Arcade",
    "classic": "Classic",
    "off": "Off",
    "on": "On",
    "low": "Low",
    "medium": "Medium",
    "high": "High",
    "normal": "Normal",
    "fast": "Fast",
    "night": "Night",
    "warm": "Warm",
    "heat": "Heat",
    "original": "Original",
    "place": "{} of {}",
    "page_rules": "Starting tiles: {}. New 4s: {}%",
    "a_choose": "A: choose",
    "a_more": "A: more",
    "b_back": "B: back",
    # Questions: a title, one to three lines of detail, and then no and yes.
    "down_yes": "Down: yes",
    "up_no": "Up: no",
    "page_end": ("End this game?\nYour score is {}.\nNo, keep playing\nYes, new game"),
    "page_reset": (
        "Reset all statistics?\n"
        "Every size's records will go,\n"
        "best scores included.\n"
        "Your games are kept.\n"
        "No, keep them\n"
        "Yes, reset them"
    ),
    # The statistics.
    "stat_best": "Best score",
    "stat_unaided": "Unaided best",
    "stat_tile": "Best tile",
    "stat_games": "Games",
    "stat_wins": "Wins",
    "page_unaided": "Unaided: no undo and no hints",
    "a_reset": "A: reset all",
    # How to play.
    "page_help": (
        "Slide the tiles with the pad.\n"
        "Matching tiles merge.\n"
        "Each move adds a new tile.\n"
        "Make {} to win.\n"
        "You lose if nothing can move.\n"
        "Every move is saved.\n"
        "Each size keeps its own game.\n"
        "B: undo a move.\n"
        "A: show a hint.\n"
        "SCORE* means that the game\n"
        "has had an undo or a hint.\n"
        "Classic starts with two tiles\n"
        "and deals fewer 4s."
    ),
    # The error screen, and the end of a program.
    "page_error": "Something went wrong",
    "page_line": "line {}",
    "a_restart": "A: restart",
    "page_to_list": "Any button: back to the list",
    "page_finished": "Finished. Press any button.",
    # Only the laptop's terminal shows these, so they need no glyphs.
    "term_ways": "left right up down",
    "term_move": "Arrows or WASD: move",
    "term_menu": "menu",
    "term_quit": "quit",
    "term_pad": "Pad",
    "term_arrows": "Arrows",
}
