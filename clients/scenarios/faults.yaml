# No network, lost answers and crashes.

- rule: Offline play survives a crash, and catches up
  steps:
    - offline
    - begin: [battle, rat]
    - play: { maxFloor: 3 }
    - begin: [battle, boss]
    - { call: save, gives: { state: offline } }
    - restart
    - expect: { state: { maxFloor: 3 } }
    - in_step
    - expect: { uids: { $count: 2 }, wallet: { gold: 20 } }

- rule: Battles that waited are not burned by arriving at once
  steps:
    - [offline, call: drain]
    - { call: save, gives: { state: offline } }
    - { begin: [battle, siege], as: first }
    - { begin: [battle, siege], as: second }
    - { begin: [battle, siege], as: third }
    - settle
    - { finish: $first, gives: { credited: true } }
    - { finish: $second, gives: { credited: true } }
    - { finish: $third, gives: { credited: true } }
    - { call: [battle, siege], gives: { reason: rate_cap } }
    - expect: { uids: { $count: 3 }, wallet: { gold: 30 } }

- rule: The very first start may be offline
  given: nothing
  steps:
    - [offline, start]
    - until: { status: { state: offline } }
    - [play: { hero: Ash }, begin: [battle, rat], call: save]
    - [restart, settle, in_step]
    - expect: { state: { hero: Ash }, uids: { $count: 1 }, conflicts: [] }

- rule: A battle whose answer is lost pays once
  cases:
    the game goes on:
      then: [settle, note: { uid: uids.0 }, { finish: $battle, gives: { grant: { items: [uid: $uid] } } }]
    it crashes: { then: [restart] }
  steps:
    - fault: { route: battle, fate: lost, then_offline: true }
    - { begin: [battle, rat], as: battle }
    - until: { status: { state: offline } }
    - expect: { requests: { battle: { $has: [fate: lost], $lacks: [fate: delivered] } } }
    - $then
    - in_step
    - expect: { uids: { $count: 1 }, rewards: { $count: 1 }, wallet: { gold: 10 }, conflicts: [] }

- rule: A purchase whose answer is lost is made once
  cases:
    the game goes on: { then: [settle, finish: $purchase] }
    it crashes: { then: [restart] }
  steps:
    - gift: { currency: { gold: 10 } }
    - fault: { route: buy, fate: lost, then_offline: true }
    - { begin: [buy, lesson], as: purchase }
    - until: { status: { state: offline } }
    - expect: { requests: { buy: { $has: [fate: lost], $lacks: [fate: delivered] } } }
    - $then
    - in_step
    - expect: { state: { xp: 7 }, wallet: { gold: 6 }, conflicts: [] }

- rule: A dismantle whose answer is lost pays once, and keeps the play since
  cases:
    the game goes on: { then: [] }
    it crashes: { then: [restart] }
  steps:
    - [gift: { items: [oak-club, oak-club, oak-club] }, settle]
    - note: { first: state.bag.0, kept: state.bag.1, last: state.bag.2 }
    - fault: { route: dismantle, fate: lost, then_offline: true }
    - begin: [dismantle, [$first.uid, $last.uid]]
    - until: { status: { state: offline } }
    - expect: { stored: { bag: [$kept] } }
    - [play: { xp: 4, bag: [$last, $kept, $first] }, call: save]
    - $then
    - in_step
    - expect: { state: { xp: 4, bag: [$kept] }, wallet: { gold: 6 }, conflicts: [] }

- rule: A dismantle that waited offline takes nothing out of another device's save
  steps:
    - [gift: { items: [oak-club] }, settle, note: { club: state.bag.0 }]
    - [offline, { begin: [dismantle, [$club.uid]], as: dismantling }, call: save]
    - [device: b, join, play: { worn: $club.uid }, settle]
    - [device: a, online, call: take_over, { finish: $dismantling, fails: version_conflict }, in_step]
    - expect: { state: { worn: $club.uid, bag: [$club] }, wallet: {} }

- rule: A crash between a drop and its save neither loses nor doubles it
  cases:
    the store survives: { comeback: [start] }
    so does the game's own copy: { comeback: [start: { state: $own }] }
    nothing survives: { comeback: [wipe, start, call: [account.log_in, { recovery_code: $code }]] }
  steps:
    - { call: account.recovery_code, as: code }
    - block: [save]
    - gift: { extra: { xp: 5 } }
    - begin: [battle, rat]
    - until: { uids: { $count: 1 } }
    - note: { own: state, club: uids.0 }
    - crash
    - expect: { stored: { bag: [] } }
    - block: []
    - $comeback
    - in_step
    - expect: { uids: [$club], state: { hero: Ash, xp: 5 }, wallet: { gold: 10 } }
