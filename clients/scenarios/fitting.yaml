# Games as they are written: other forms of save, why `set` is called, and how often `get` is.

- rule: A string or an array is saved, rewarded once, and loaded on another device
  server: bare
  cases:
    a string: { form: string, saved: { $parsed: { hero: Zoë 🐉, xp: 5 } } }
    an array: { form: array, saved: [{ hero: Zoë 🐉, xp: 5 }] }
  game: { quirks: { form: $form } }
  steps:
    - [play: { hero: Zoë 🐉 }, gift: { extra: { xp: 5 } }]
    - { call: [battle, rat], as: win }
    - [settle, restart, settle]
    - expect: { stored: { $save: $saved, grantAck: { through: 2 } }, pending: [], rewards: [] }
    - [device: b, join, settle]
    - expect:
        state: { hero: Zoë 🐉, xp: 5, grantAck: $absent }
        uids: [$win.grant.items.0.uid]
        conflicts: []

- rule: A string or an array goes through a conflict and a file as itself
  server: bare
  cases:
    a string: { form: string, here: { $parsed: { hero: Here } }, path: "" }
    an array: { form: array, here: [hero: Here], path: /0/hero }
  game: { quirks: { form: $form } }
  steps:
    - [device: b, join, play: { hero: There }, settle]
    - [device: a, play: { hero: Here }, { call: export_save, as: file }, begin: take_over]
    - until: { conflicts: [{ mine: { state: $here }, differences: [path: $path] }] }
    - [answer: theirs, settle]
    - expect: { state: { hero: There }, history: { $has: [{ why: conflict, data: { $save: $here } }] } }
    - call: [import_save, $file]
    - expect: { state: { hero: Here }, stored: { $save: $here } }

- rule: Set is told why it is called
  steps:
    - [play: { xp: 1 }, settle, expect: { whys: [] }]
    - [restart, settle, expect: { whys: [load] }, forget]
    - { call: [battle, rat], as: win }
    - [settle, expect: { whys: [grant] }, forget]
    - [call: [consume, $win.grant.items.0.uid, sell], expect: { whys: [grant] }, settle, forget]
    - [play: { maxFloor: 0 }, begin: save, answer: theirs, settle, expect: { whys: [conflict] }, forget]
    - [play: { xp: 2 }, call: revert, expect: { whys: [load] }, forget]
    - [call: fresh_start, expect: { whys: [load] }, forget]
    - [support: reset, call: take_over, expect: { whys: [rollback] }]

- rule: A game that says when it has changed is not polled
  game: { poll: false, autosave_seconds: 0.05 }
  steps:
    - play: { xp: 1 }
    # Two autosaves of a game that is polled show that enough time has passed.
    - [
        device: b,
        start: { poll: true },
        settle,
        forget,
        play: { xp: 1 },
        until: { requests: { save: { $count: 1 } } },
      ]
    - [play: { xp: 2 }, until: { requests: { save: { $count: 2 } } }]
    - [device: a, expect: { reads: 0, stored: { xp: 0 } }]
    - [call: changed, until: { stored: { xp: 1 }, status: { state: saved } }]
    - expect: { reads: 1, statuses: [state: saving, state: saved] }

- rule: A game that is not polled loses no play that it has not announced
  game: { poll: false }
  steps:
    - [play: { xp: 1 }, call: save, expect: { stored: { xp: 1 }, reads: { $at_most: 2 } }]
    - [play: { maxFloor: 3 }, { call: [battle, boss], gives: { credited: true } }]
    - [play: { xp: 2 }, gift: { extra: { xp: 5 } }, settle, play: { hero: Birch }, call: close]
    - expect: { stored: { hero: Birch, maxFloor: 3, xp: 7 } }

- rule: Play that was not announced still makes a conflict
  game: { poll: false }
  steps:
    - [device: b, join, play: { hero: There }, settle]
    - [device: a, play: { hero: Here }, begin: take_over]
    - until: { conflicts: [mine: { state: { hero: Here } }] }
