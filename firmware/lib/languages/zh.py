"""Simplified Chinese. It is model-translated."""

WORDS = {
    "name": "中文",
    "side_score": "分数",
    "side_best": "最高",
    "side_moves": "步数",
    "key_hint": "提示",
    "key_undo": "撤销",
    "key_back": "恢复",
    "key_new": "重来",
    "note_unsaved": "无法\n保存",
    "note_battery": "电量\n不足",
    "note_menu": "按\n菜单",
    "note_demo": "演示",
    "note_over": "游戏\n结束",
    "cheers": "好！ 好！ 不错！ 不错！ 很好！ 很好！ 高手！ 高手！ 天才！",
    "card_made": "合成 {} 了！",
    "card_lost": "游戏结束",
    "card_best": "新纪录！",
    "score": "分数",
    "best": "最高分",
    "moves": "步数",
    "card_new": "A：新游戏",
    "card_go_on": "A：继续游戏",
    "card_undo": "B：撤销",
    "card_hide": "方向键：查看棋盘",
    "resume": "继续",
    "new_game": "新游戏",
    "size": "棋盘大小",
    "rules": "规则",
    "volume": "音量",
    "rumble": "振动",
    "undo": "撤销",
    "hints": "提示",
    "animation": "动画",
    "theme": "主题",
    "language": "语言",
    "statistics": "统计",
    "demo": "演示",
    "help": "玩法",
    "programs": "程序",
    "arcade": "街机",
    "classic": "经典",
    "off": "关",
    "on": "开",
    "low": "低",
    "medium": "中",
    "high": "高",
    "normal": "正常",
    "fast": "快",
    "night": "夜色",
    "warm": "米色",
    "heat": "火红",
    "original": "原版",
    "place": "{}/{}",
    "page_rules": "开局 {} 块，出现 4 的几率 {}%",
    "a_choose": "A：选择",
    "a_more": "A：下一页",
    "b_back": "B：返回",
    "down_yes": "下：是",
    "up_no": "上：否",
    "page_end": ("结束本局？\n本局分数：{}\n否，继续游戏\n是，开始新游戏"),
    "page_reset": (
        "清空统计？\n各尺寸的纪录会清空，\n包括最高分。\n当前进度会保留。\n否，返回\n是，清空"
    ),
    "stat_best": "最高分",
    "stat_unaided": "无辅助最高",
    "stat_tile": "最大方块",
    "stat_games": "局数",
    "stat_wins": "胜局",
    "page_unaided": "无辅助：未用撤销或提示",
    "a_reset": "A：清空",
    "page_help": (
        "用方向键移动方块。\n"
        "相同的方块会合并。\n"
        "每次移动会出现一个新方块。\n"
        "合成 {} 即获胜。\n"
        "无法移动时，游戏结束。\n"
        "每步自动保存。\n"
        "各尺寸分别存档。\n"
        "B：撤销\n"
        "A：提示\n"
        "分数*：本局用了撤销或提示。\n"
        "经典规则：开局 2 个方块，\n"
        "新方块是 4 的几率更低。"
    ),
    "page_error": "出错了",
    "page_line": "第 {} 行",
    "a_restart": "A：重启",
    "page_to_list": "按任意键返回",
    "page_finished": "程序结束。按任意键返回。",
    "term_ways": "左 右 上 下",
    "term_move": "方向键或 WASD：移动",
    "term_menu": "菜单",
    "term_quit": "退出",
    "term_pad": "方向键",
    "term_arrows": "方向键",
}
