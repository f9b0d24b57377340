# The host puts an older database back, and tells nobody.

- rule: A reload after a rewind offers the newer save, and raises the alarm
  cases:
    mine: { choice: mine, winner: 500, loser: 10 }
    theirs: { choice: theirs, winner: 10, loser: 500 }
  steps:
    - [play: { xp: 10 }, settle, snapshot, play: { xp: 500 }, settle]
    - [crash, rewind, start]
    - until:
        conflicts: [{ rewound: true, mine: { state: { xp: 500 } }, theirs: { state: { xp: 10 } } }]
    - expect: { state: { xp: 500 }, stored: { xp: 10 }, flags: { $has: [server_rewound] } }
    - [answer: $choice, in_step]
    - expect: { state: { xp: $winner }, history: { $has: [data: { xp: $loser }] } }
    - [restart, in_step]
    - expect: { state: { xp: $winner }, conflicts: [] }

- rule: A running game notices a rewind
  cases:
    as it idles: { before: [], after: [begin: drain], xp: 500 }
    as it saves: { before: [], after: [play: { xp: 501 }, begin: save], xp: 501 }
    in an epoch that the server has lost:
      { before: [restart], after: [play: { xp: 501 }, begin: save], xp: 501 }
    after an outage:
      { before: [], after: [offline, play: { xp: 501 }, call: save, online, begin: save], xp: 501 }
  steps:
    - [snapshot, $before, play: { xp: 500 }, settle, rewind, $after]
    - until: { conflicts: [rewound: true] }
    - [answer: mine, in_step]
    - expect: { state: { xp: $xp }, flags: { $has: [server_rewound] } }

- rule: The question of a rewind outlives a crash
  steps:
    - [snapshot, play: { xp: 500 }, settle, rewind, restart]
    - until: { conflicts: [rewound: true] }
    - restart
    - until: { conflicts: [{ rewound: true, mine: { state: { xp: 500 } } }] }
    - [answer: mine, in_step]
    - expect: { state: { xp: 500 } }

- rule: A grant that is minted after a rewind arrives, though its number was acked
  cases:
    after a reload, mine: { then: [restart], choice: mine, xp: 75 }
    after a reload, theirs: { then: [restart], choice: theirs, xp: 70 }
    while running: { then: [begin: drain], choice: mine, xp: 75 }
  steps:
    - snapshot
    - { gift: { extra: { xp: 5 } }, as: lost }
    - [settle, rewind]
    - { gift: { items: [oak-club], extra: { xp: 70 } }, as: new }
    - expect: { pending: [seq: $lost.seq] }
    - [$then, answer: $choice, in_step]
    - expect: { state: { xp: $xp }, uids: [$new.items.0.uid] }

- rule: A rewind that loses only a grant asks nothing, and swallows no other
  cases:
    after a reload: { then: [restart] }
    while running: { then: [] }
  steps:
    - [snapshot, block: [save], gift: { extra: { xp: 5 } }, call: drain]
    - expect: { state: { xp: 5 } }
    - [rewind, gift: { extra: { xp: 70 } }, block: [], $then, in_step]
    - expect: { state: { xp: 75 }, conflicts: [], flags: { $has: [server_rewound] } }

- rule: A win just after a rewind is paid, though its number was acked
  steps:
    - [snapshot, gift: { extra: { xp: 5 } }, settle, rewind]
    - { begin: [battle, rat], as: battle }
    - [answer: mine, in_step]
    - { finish: $battle, as: win }
    - expect: { state: { xp: 5 }, uids: [$win.grant.items.0.uid], wallet: { gold: 10 } }

- rule: A grant that a rewind makes pending again is applied once
  cases:
    mine: { choice: mine }
    theirs: { choice: theirs }
  steps:
    - [gift: { items: [oak-club], extra: { xp: 5 } }, snapshot, settle]
    - [rewind, restart, answer: $choice, in_step]
    - expect: { state: { xp: 5 }, uids: { $count: 1 } }

- rule: A lost gift that support gives again is applied once
  steps:
    - [snapshot, gift: { gid: sorry, extra: { xp: 5 } }, settle, rewind]
    - [gift: { extra: { xp: 70 } }, gift: { gid: sorry, extra: { xp: 5 } }]
    - [restart, answer: mine, in_step]
    - expect: { state: { xp: 75 } }

- rule: Items that the lost database minted stay with the player who keeps their save
  steps:
    - snapshot
    - { call: [battle, rat], as: win }
    - [settle, rewind, restart, answer: mine, in_step]
    - expect: { uids: [$win.grant.items.0.uid] }

- rule: A rewind is noticed though another device has used its version numbers again
  cases:
    up to the same number: { more: [] }
    and beyond: { more: [play: { xp: 2 }, settle, play: { xp: 3 }, settle] }
  steps:
    - [device: b, join, settle, crash, snapshot]
    - [device: a, restart, play: { xp: 500 }, settle, crash, rewind]
    - [device: b, start, play: { xp: 1 }, settle, $more]
    - expect: { conflicts: [] }
    - [device: a, start]
    - until: { conflicts: [{ rewound: true, mine: { state: { xp: 500 } } }] }
    - [answer: mine, in_step]
    - [device: b, restart, in_step]
    - expect: { state: { xp: 500 }, conflicts: [] }

- rule: A grant that another device acked after a rewind reaches the save that wins
  steps:
    - [device: b, join, settle, crash, snapshot]
    - [device: a, restart, gift: { extra: { xp: 5 } }, settle, crash, rewind]
    - [gift: { extra: { xp: 70 } }, device: b, start, settle]
    - [device: a, start, answer: mine, in_step]
    - expect: { state: { xp: 75 } }

- rule: A device that only read the lost save offers it too
  steps:
    - [device: b, join, settle, crash, snapshot]
    - [device: a, restart, play: { xp: 500 }, settle, crash]
    - [device: b, start, settle, crash, rewind, start]
    - until: { conflicts: [{ rewound: true, mine: { state: { xp: 500 } } }] }
    - [answer: mine, in_step]
    - [device: a, start, in_step]
    - expect: { state: { xp: 500 }, conflicts: [] }

- rule: The same snapshot may come back twice
  steps:
    - [snapshot, gift: { extra: { xp: 5 } }, settle, rewind, restart, answer: mine]
    - [gift: { extra: { xp: 70 } }, settle, rewind]
    - [gift: { extra: { xp: 900 } }, restart, answer: mine, in_step]
    - expect: { state: { xp: 975 } }

- rule: A rewind to before the first save asks nothing
  given: nothing
  steps:
    - [block: [save], start: { state: { xp: 10 } }, follow, snapshot, block: []]
    - [play: { xp: 500 }, settle, rewind]
    - expect: { stored: null }
    - [restart, in_step]
    - expect: { state: { xp: 500 }, conflicts: [] }

- rule: A rewind that loses no save and no grant raises no alarm
  steps:
    - [snapshot, restart, settle, offline, play: { xp: 1 }, call: save, rewind, online, restart, in_step]
    - expect: { state: { xp: 1 }, conflicts: [], flags: { $lacks: [server_rewound] } }

- rule: A rewind that undoes support's work is a question too
  cases:
    a reset: { door: reset }
    a rollback: { door: [rollback, { id: $good.id }] }
  steps:
    - [{ support: pin, as: good }, play: { hero: Mistake }, settle, snapshot]
    - [support: $door, call: take_over, play: { xp: 500 }, settle, rewind, restart]
    - [until: { conflicts: [rewound: true] }, answer: mine, in_step, restart, in_step]
    - expect: { state: { xp: 500 }, errors: [] }

- rule: A revert after a rewind keeps the lost save in history
  steps:
    - [
        snapshot,
        gift: { extra: { xp: 500 } },
        settle,
        rewind,
        gift: { extra: { xp: 70 } },
        call: revert,
        in_step,
      ]
    - expect: { state: { xp: 70 }, history: { $has: [data: { xp: 500 }] } }

- rule: Importing such a file takes the realm from no other device
  steps:
    - [snapshot, gift: { extra: { xp: 5 } }, settle, { call: export_save, as: file }]
    - [crash, rewind, device: b, join, settle, device: c, join, settle, device: b]
    - { call: [import_save, $file], gives: { state: elsewhere } }
    - [device: c, play: { xp: 1 }, { call: save, gives: { state: saved } }]

- rule: A file from the lost database can be imported, and swallows no grant
  cases:
    its numbers were given out again: { before: [], after: [gift: { extra: { xp: 70 } }], xp: 75 }
    they were not: { before: [], after: [], xp: 5 }
    its device had only loaded the save: { before: [device: c, join, settle], after: [], xp: 5 }
  steps:
    - [snapshot, gift: { extra: { xp: 5 } }, settle, $before, { call: export_save, as: file }]
    - [crash, rewind, $after, device: b, join, settle, call: [import_save, $file], settle]
    - [gift: { extra: { gems: 1 } }, in_step]
    - expect: { state: { xp: $xp, gems: 1 }, conflicts: [] }
