# Rollbacks, resets and bans.

- rule: A rollback brings the later rewards again
  steps:
    - { support: pin, as: good }
    - gift: { items: [oak-club], extra: { xp: 5 } }
    - [play: { hero: Mistake }, settle]
    - note: { uids: uids }
    - support: [rollback, { id: $good.id }]
    - { call: drain, gives: { state: elsewhere } }
    - call: take_over
    - in_step
    - expect: { state: { hero: Ash, xp: 5 }, uids: $uids }

- rule: A reset replaces even unsent progress
  steps:
    - [call: [battle, rat], settle]
    - [offline, play: { maxFloor: 9 }, call: save]
    - support: reset
    - [online, restart, settle]
    - expect:
        progress: { $exactly: { hero: nobody, maxFloor: 0, xp: 0, bag: [], party: [] } }
        conflicts: []
        errors: [reset]
        history: { $has: [{ why: overruled, data: { maxFloor: 9 } }] }
    - { call: [battle, rat], as: win }
    - expect: { uids: [$win.grant.items.0.uid] }
    - in_step

- rule: A rollback stands against a player who is playing, who is told, and whose side is in history
  cases:
    the game goes on:
      then: [{ call: save, gives: { state: elsewhere, code: stale_epoch } }, call: take_over]
    it is reloaded: { then: [call: save, restart] }
    another device has played since:
      then: [device: b, join, play: { maxFloor: 2 }, settle, device: a, call: take_over]
  steps:
    - { support: pin, as: good }
    - [play: { hero: Mistake }, settle, play: { xp: 8 }]
    - support: [rollback, { id: $good.id }]
    - [play: { xp: 9 }, $then, in_step]
    - expect:
        state: { hero: Ash, xp: 0 }
        conflicts: []
        errors: [rolled_back]
        whys: { $has: [rollback] }
        history: { $has: [{ why: overruled, data: { hero: Mistake, xp: 9 } }] }
    - [play: { xp: 1 }, settle, restart, in_step]
    - expect: { state: { hero: Ash, xp: 1 }, errors: [] }

- rule: A rollback stands against a save whose answer was lost
  steps:
    - { support: pin, as: good }
    - [fault: { route: save, fate: lost, then_offline: true }, play: { hero: Mistake }, call: save]
    - support: [rollback, { id: $good.id }]
    - [online, call: take_over, in_step]
    - expect: { state: { hero: Ash }, conflicts: [], errors: [rolled_back] }

- rule: A rollback stands against a mine that was chosen after it
  steps:
    - { support: pin, as: good }
    - [play: { hero: Mistake, maxFloor: 0 }, begin: save, until: { conflicts: { $count: 1 } }]
    - support: [rollback, { id: $good.id }]
    - [answer: mine, call: take_over, in_step]
    - expect:
        state: { hero: Ash }
        conflicts: { $count: 1 }
        history: { $has: [{ why: overruled, data: { hero: Mistake } }] }

- rule: A banned player is told the reason and the end, and loses no progress
  cases:
    while playing:
      { ban: { reason: Botting, until: "2099-01-02T03:04:05Z" }, until: "2099-01-02T03:04:05Z", then: [] }
    at the start, for ever: { ban: { reason: Botting }, until: null, then: [restart] }
  steps:
    - [support: [ban, $ban], $then, play: { xp: 1 }, begin: [battle, rat]]
    - { call: save, gives: { state: refused, code: banned, ban: { reason: Botting, until: $until } } }
    - expect: { statuses: { $has: [ban: { reason: Botting }] } }
    - [support: unban, in_step]
    - expect: { state: { hero: Ash, xp: 1 }, uids: { $count: 1 }, status: { ban: null } }
