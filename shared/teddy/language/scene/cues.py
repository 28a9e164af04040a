"""Families of words that signal a manner. Training learns what each family is worth.

A few hundred examples cannot teach every way to say "finished" in nine languages. Counted as one
family, a wording that training never saw gets the weight of those it did.
"""

import re

# Spaces part the cues, "_" is a space within one, and "*" stands for any ending.
_FAMILIES = {
    "beginning": """
        start* begin* first_time first_ever first_step first_day first_go my_first day_one
        step_one about_to from_scratch new_to new_project never_done never_used never_tried
        kick*_off thinking_of thinking_about get_into take_up signed_up just_bought just_got
        i'd_like_to empez* empiez* comenz* primera_vez anfang* fange beginn* ersten_mal commenc*
        première_fois inizi* cominc* prima_volta começ* primeira_vez начат* начин* начн* впервые
        开始 第一次 第一步 始め 初めて
    """,
    "ending": """
        done finish* complet* submitted sorted solved resolved fixed settled ended finally at_last
        is_over it's_over are_over all_set that's_it that_was_it that_did_it did_the_trick
        works_now worked passed the_last wrap* shipped congrat* well_done terminé* terminad*
        terminei acab* resuelto por_fin fertig geschafft erledigt gelöst fini réglé finit* risolto
        pronto resolvido законч* готово решен* 完成 好了 解决 终于 終わ できました
    """,
    "impasse": """
        still stuck stumped stall* again no_matter whatever_i can't cannot won't doesn't_work
        didn't_work not_working no_luck no_difference no_change no_idea same_error tried nothing
        nowhere give_up dead_end in_circles out_of_ideas keeps refus* reject* fail* sigue_sin
        no_puedo no_sé todavía immer_noch geht_nicht klappt gesperrt toujours_pas bloqu* coincé
        ancora_non blocca* non_riesco ainda_não não_consigo не_получается не_работает не_могу 还是
        不行 没用 だめ できません
    """,
    "haste": """
        urgent* asap hurry quick quickly fast immediately right_now right_away emergency deadline
        due panic* minutes min an_hour tonight midnight urgen* rápido ahora_mismo ayuda dringend
        sofort schnell hilfe vite subito aiuto socorro срочно немедленно 紧急 马上 赶紧 緊急 すぐ
        急い
    """,
    "laughter": """
        lol lma* rofl haha* hehe* hihi* jaja* kkk* mdr ptdr ahah* ахах* 哈哈 笑 😂 🤣 😆 😄 😅 😎
    """,
    "sorrow": """
        so_sorry i'm_sorry sad cry* cried tears lonely miss grie* hurt* heartbr* scared died
        gentl* trist* llor* lo_siento traurig vermiss* leid pleur* désolé manque dispiace saudade*
        sinto груст* плач* жаль 难过 伤心 哭 悲し 寂し つら
    """,
    "inquiry": """
        why explain* difference how_does how_do what_is what's_the what_does mean means por_qué
        explic* expliqu* warum wieso erklär* unterschied pourquoi perché spieg* por_que почему
        объясн* 为什么 解释 なぜ どうして
    """,
    "arranging": """
        plan* schedul* itinerar* book should_we should_i shall next_week next_month next_year list
        budget* organi* prepar* decid* choose options reserv* buchen prévo* план* 计划 安排 予定
    """,
    "trouble": """
        fix* repair* broke* error* bug wrong problem* leak* crash* fault* issue arregl* repar*
        répar* kaputt fehler* erreur errore erro ошибк* почин* 坏 报错 修 エラー
    """,
    "ease": """
        rest resting relax* nap* doz* sleep* lying lazy lazing sofa couch hammock cosy cozy
        unwind* feet_up sitting chill* descans* ruhe* entspann* repos* ripos* отдых* 休息 のんびり
    """,
}


def _pattern(cue: str) -> str:
    pattern = cue.replace("_", " ").replace("*", r"\w*")
    return rf"\b{pattern}\b" if cue[0] < "\u3000" else pattern


_CUES = [re.compile("|".join(map(_pattern, family.split()))) for family in _FAMILIES.values()]


def cues(text: str) -> list[float]:
    """For each family, how strongly a case-folded text shows it, from 0 to 1."""
    return [min(len(family.findall(text)), 3) ** 0.5 / 3**0.5 for family in _CUES]
