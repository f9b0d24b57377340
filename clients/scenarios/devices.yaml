# Two devices of one account, and their conflicts.

- rule: An idle device learns of another, and waits to be asked
  steps:
    - [device: b, join, settle]
    - expect: { state: { hero: Ash } }
    - [play: { maxFloor: 2 }, settle]
    - [device: a, forget]
    - { call: drain, gives: { state: elsewhere, code: stale_epoch } }
    - { call: save, gives: { state: elsewhere } }
    - expect: { requests: { open: [], save: [] } }
    - call: take_over
    - in_step
    - expect: { state: { maxFloor: 2 }, conflicts: [] }
    - device: b
    - { call: drain, gives: { state: elsewhere } }

- rule: When two devices both played, the player chooses, and no reward is lost
  cases:
    mine: { choice: mine, winner: Here, loser: There }
    theirs: { choice: theirs, winner: There, loser: Here }
  steps:
    - [device: b, join, settle]
    - gift: { extra: { xp: 5 } }
    - play: { hero: There }
    - { call: [battle, rat], as: win }
    - settle
    - note: { cloud: stored }
    - [device: a, play: { hero: Here }]
    - { call: save, gives: { state: elsewhere } }
    - expect: { state: { hero: Here } }
    - begin: take_over
    - until:
        conflicts:
          - code: version_conflict
            mine: { summary: { /hero: Here, /maxFloor: 1 }, at: { $not: null } }
            theirs:
              { summary: { /hero: There, /maxFloor: 1 }, at: { $not: null }, state: { $exactly: $cloud } }
    - answer: $choice
    - in_step
    - expect:
        state: { hero: $winner, xp: 5 }
        uids: [$win.grant.items.0.uid]
        history: { $has: [summary: { /hero: $loser }] }

- rule: A save that another device built on is no conflict, though its answer was lost
  steps:
    - fault: { route: save, fate: lost, then_offline: true }
    - [play: { xp: 1 }, call: save, crash]
    - [device: b, join, play: { maxFloor: 2 }, settle]
    - [device: a, online, start, in_step]
    - expect: { state: { xp: 1, maxFloor: 2 }, conflicts: [] }
