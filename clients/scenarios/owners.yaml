# A lane never adopts the state of another account or slot.

- rule: A login mixes no saves, though the game keeps a copy of its own
  steps:
    - [device: b, start, play: { hero: Guest, xp: 9 }, settle, note: { guest: state }, log_in, in_step]
    - expect: { state: { hero: Ash, xp: 0 }, conflicts: [] }
    - [restart: { state: $guest }, in_step]
    - expect: { state: { hero: Ash, xp: 0 }, conflicts: [] }
    - [call: account.log_out, settle]
    - expect: { state: { hero: Guest, xp: 9 }, stored: { hero: Ash, xp: 0 } }

- rule: An account with no save does not get the last account's
  given: nothing
  steps:
    - [block: [save], start, follow, crash]
    - [device: b, start: { state: { hero: Guest, xp: 9 } }, settle, log_in, in_step]
    - expect: { state: { hero: nobody, xp: 0 } }

- rule: The account after a deletion starts as a new game
  steps:
    - [note: { old: state }, call: account.delete, restart: { state: $old }, follow, in_step]
    - expect: { state: { hero: nobody, maxFloor: 0 } }

- rule: A new slot does not get the last slot's state
  cases:
    in the same run: { then: [connect: { realm: two }] }
    from the game's own copy: { then: [restart: { realm: two, state: $first }] }
  steps:
    - [note: { first: state }, call: close, $then, follow: two, in_step]
    - expect: { state: { hero: nobody, maxFloor: 0 } }
    - [play: { hero: Second }, call: close, connect, follow, in_step]
    - expect: { state: { hero: Ash } }

- rule: A state that seems another slot's, and is stored nowhere, is refused and kept
  steps:
    - [gift: { extra: { xp: 5 } }, settle, note: { ack: state.grantAck }]
    - [restart: { realm: two, state: { hero: Later, grantAck: $ack } }, follow: two, in_step]
    - expect: { state: { hero: nobody }, errors: [not_adopted] }
    - { call: refused_save, gives: { $parsed: { save: { hero: Later } } } }

- rule: The game may say whose state it has
  cases:
    this slot's: { adopt: true, hero: Ash }
    not this slot's: { adopt: false, hero: nobody }
  steps:
    - [gift: { extra: { xp: 5 } }, settle, call: close, connect: { realm: two, adopt: $adopt }, follow: two]
    - [gift: { extra: { gems: 1 } }, in_step]
    - expect: { state: { hero: $hero, gems: 1 } }

- rule: An ack from another account swallows no reward
  steps:
    - [gift: { extra: { xp: 5 } }, settle, note: { old: state }]
    - [device: b, start: { state: $old }, follow, gift: { extra: { xp: 70 } }, in_step]
    - expect: { state: { hero: Ash, xp: 75 } }

- rule: A win that waits is paid to the account that won it
  steps:
    - [device: b, start, settle, block: [battle], begin: [battle, rat], log_in, block: [], in_step]
    - expect: { uids: [], wallet: {} }
    - [call: account.log_out, follow, in_step]
    - expect: { uids: { $count: 1 }, wallet: { gold: 10 } }
