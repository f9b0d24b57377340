# What is sent, and what the game is told.

- rule: A game's own state becomes the first save, and is there after a reload
  given: nothing
  steps:
    - start: { state: { hero: "<b>Zoë</b> 🐉", maxFloor: 4, a/b~c: [null, true, 1.5] } }
    - in_step
    - expect:
        progress:
          $exactly:
            { hero: "<b>Zoë</b> 🐉", maxFloor: 4, xp: 0, bag: [], party: [], a/b~c: [null, true, 1.5] }
    - play: { maxFloor: 5 }
    - note: { played: progress, account: account }
    - call: close
    - expect: { stored: $played }
    - restart
    - expect: { progress: { $exactly: $played } }
    - call: account.me
      gives: { account_id: $account }

- rule: An unchanged state sends nothing, and a burst of changes is one save
  steps:
    - call: save
      gives: { state: saved }
    - restart
    - settle
    - expect: { requests: { save: [] } }
    - [play: { xp: 1 }, play: { xp: 2 }, play: { xp: 3 }, play: { xp: 4 }, play: { xp: 5 }]
    - { begin: save, as: first }
    - { begin: save, as: second }
    - { call: save, gives: { state: saved } }
    - { finish: $first, gives: { state: saved } }
    - { finish: $second, gives: { state: saved } }
    - expect: { requests: { save: { $count: 1 } }, stored: { xp: 5 } }

- rule: Autosave saves, and catches up after a failure, with no call
  game: { autosave_seconds: 0.05 }
  steps:
    - fault: { route: save, fate: dropped }
    - play: { xp: 9 }
    - until: { stored: { xp: 9 }, status: { state: saved } }
    - expect: { statuses: { $has: [state: offline] } }

- rule: A save that is too large is reported and kept, and battles wait for it
  steps:
    - gift: { currency: { gold: 1 } }
    - play: { pad: { $letters: 170000 } }
    - settle
    - expect: { status: { near_limit: true } }
    - play: { pad: { $letters: 210000 }, xp: 5 }
    - call: save
      gives: { state: refused, code: too_large }
      as: status
    - note: { told: statuses.-1 }
    - expect: { status: { $exactly: $told }, statuses: { $has: [$status] }, stored: { xp: 0 } }
    - begin: [battle, rat]
    - call: [spend, { gold: 1 }]
      gives: { currency: { gold: -1 } }
    - expect: { requests: { battle: [] } }
    - restart
    - until: { status: { state: refused, code: too_large }, state: { xp: 5 } }
    - play: { pad: "" }
    - in_step
    - expect: { stored: { xp: 5 }, uids: { $count: 1 }, status: { near_limit: false } }

- rule: An outdated game is told so, and writes nothing
  cases:
    the newer build was on this device: { newer: [restart: { schema: 2 }, play: { xp: 1 }, settle] }
    it was on another: { newer: [device: b, join: { schema: 2 }, play: { xp: 1 }, settle, device: a] }
  steps:
    - $newer
    - note: { ver: save.ver }
    - restart: { schema: 1 }
    - call: save
      gives: { state: refused, code: client_outdated }
    - expect: { save: { schema: 2, ver: $ver } }
    - restart: { schema: 2 }
    - in_step
    - expect: { state: { xp: 1 } }

- rule: A value that may only grow, and falls, is a conflict
  cases:
    mine: { choice: mine, floor: 0 }
    theirs: { choice: theirs, floor: 1 }
  steps:
    - play: { maxFloor: 0 }
    - begin: save
    - until:
        conflicts:
          - code: regression
            path: /maxFloor
            mine: { summary: { /maxFloor: 0 } }
            theirs: { summary: { /maxFloor: 1 } }
    - answer: $choice
    - in_step
    - expect: { state: { maxFloor: $floor } }

- rule: A fresh start destroys the items, and repeats no reward
  steps:
    - gift: { extra: { xp: 5 } }
    - { call: [battle, rat], as: win }
    - settle
    - expect: { state: { xp: 5 } }
    - call: fresh_start
    - in_step
    - expect:
        progress: { $exactly: { hero: nobody, maxFloor: 0, xp: 0, bag: [], party: [] } }
        wallet: { gold: 10 }
        tombs: [{ uid: $win.grant.items.0.uid, dead: true }]

- rule: A revert takes the server's save, but not while offline
  steps:
    - note: { saved: progress }
    - play: { xp: 3 }
    - offline
    - { call: revert, gives: { state: offline } }
    - expect: { state: { xp: 3 } }
    - { call: wallet, fails: offline }
    - online
    - play: { pad: { $letters: 210000 } }
    - { call: save, gives: { state: refused } }
    - call: revert
    - in_step
    - expect: { progress: { $exactly: $saved } }
