# A conflict is real, can be read, and destroys nothing.

- rule: A new device that has not played gets the cloud save, with no question
  cases:
    fresh holds a time and a seed: { quirks: { fresh: varies } }
    get stamps the time too: { quirks: { fresh: varies, get: stamps_time, set: adds_default } }
  game: { quirks: $quirks }
  steps:
    - note: { born: state.born }
    - [device: b, start, settle, log_in, settle]
    - expect: { state: { hero: Ash, born: $born }, stored: { hero: Ash, born: $born }, conflicts: [] }

- rule: A list of like things takes one row of the differences, before any other does
  steps:
    - [play: { herd: [xp: 1, xp: 1, xp: 1, xp: 1, xp: 1, xp: 1], karma: 500 }, settle, device: b, join]
    - [play: { herd: [xp: 9, xp: 8, xp: 7, xp: 6, xp: 5, xp: 4] }, settle, device: a, play: { karma: 501 }]
    - [begin: take_over, answer: mine]
    - expect: { conflicts: [differences: { $has: [path: /herd/0/xp, path: /karma], $count: 6 }] }

- rule: A device that was only opened makes no conflict
  cases:
    get stamps the time: { quirks: { get: stamps_time } }
    set adds a default: { quirks: { set: adds_default } }
  game: { quirks: $quirks }
  steps:
    - [offline, restart, call: save, crash]
    - [device: b, join, play: { xp: 1 }, settle, crash]
    - [device: a, online, start, settle]
    - expect: { state: { xp: 1 }, stored: { xp: 1 }, conflicts: [] }

- rule: Unsent progress goes on over a save in which only the time was stamped
  game: { quirks: { get: stamps_time } }
  steps:
    - [offline, play: { xp: 1 }, call: save, crash]
    - [device: b, join, settle, crash]
    - [device: a, online, start, settle]
    - expect: { state: { xp: 1 }, stored: { xp: 1 }, conflicts: [] }

- rule: Two devices that reach the same state have no conflict
  steps:
    - [device: b, join, play: { xp: 1 }, settle]
    - [device: a, play: { xp: 1 }, call: take_over, in_step]
    - expect: { state: { xp: 1 }, conflicts: [] }

- rule: With no summary, a conflict says what differs, with the time last, and never the ack
  server: bare
  game: { quirks: { get: stamps_time } }
  steps:
    - [play: { mill: { wood: 0, fur: 0 } }, settle]
    - [device: b, join, gift: { extra: { xp: 100 } }, play: { mill: { wood: 5, fur: 0 } }, settle]
    - [device: a, play: { xp: 99, mill: { wood: 900, fur: 0 } }, begin: take_over]
    - until:
        conflicts:
          - rewound: false
            mine: { summary: {} }
            differences:
              $has: [{ path: /mill/wood, mine: 900, theirs: 5 }, { path: /xp, mine: 99, theirs: 100 }]
    - expect: { conflicts: [differences: [path: { $not: null }, path: { $not: null }, path: /savedAt]] }

- rule: A conflict shows at most six differences
  steps:
    - [device: b, join, play: { ticks: [1, 1, 1, 1, 1, 1, 1, 1] }, settle]
    - [device: a, play: { ticks: [2, 2, 2, 2, 2, 2, 2, 900] }, begin: take_over]
    - until: { conflicts: [differences: { $count: 6, $has: [{ path: /ticks/7, mine: 900, theirs: 1 }] }] }

- rule: Both of two saves that lose within a minute are in history
  steps:
    - [device: b, join, play: { hero: There }, settle]
    - [device: a, play: { hero: First }, begin: take_over, answer: theirs, settle]
    - [device: b, call: take_over, play: { hero: Again }, settle]
    - [device: a, play: { hero: Second }, begin: take_over, answer: theirs, in_step]
    - expect:
        state: { hero: Again }
        history:
          { $has: [{ why: conflict, data: { hero: First } }, { why: conflict, data: { hero: Second } }] }

- rule: The losing save reaches history as it was at the choice, through an outage and a crash
  steps:
    - [device: b, join, play: { hero: There }, settle]
    - [device: a, play: { hero: Here }, begin: take_over, until: { conflicts: { $count: 1 } }]
    - [play: { xp: 9 }, offline, answer: theirs, call: save, restart, in_step]
    - expect:
        state: { hero: There, xp: 0 }
        history: { $has: [{ why: conflict, data: { hero: Here, xp: 9 } }] }

- rule: Play during the question is kept with mine
  steps:
    - [device: b, join, play: { hero: There }, settle]
    - [device: a, play: { hero: Here }, begin: take_over, until: { conflicts: { $count: 1 } }]
    - [play: { xp: 9 }, offline, answer: mine, call: save, restart, in_step]
    - expect: { state: { hero: Here, xp: 9 }, conflicts: [], history: { $has: [data: { hero: There }] } }

- rule: Offline wins are paid after theirs, or wait until they can be
  cases:
    the game goes on: { then: [] }
    it is reloaded: { then: [restart, settle] }
  steps:
    - [offline, play: { maxFloor: 3 }, begin: [battle, boss], begin: [battle, rat], begin: [battle, boss]]
    - [call: save, device: b, join, play: { hero: There }, settle]
    - [device: a, online, begin: take_over, answer: theirs, in_step, $then]
    - expect: { state: { hero: There, maxFloor: 1 }, uids: { $count: 1 }, wallet: { gold: 10 } }
    - [play: { maxFloor: 2 }, in_step, expect: { wallet: { gold: 10 } }]
    - [play: { maxFloor: 3 }, in_step]
    - expect: { uids: { $count: 3 }, wallet: { gold: 30 } }

- rule: Offline wins wait through a revert too
  steps:
    - [offline, play: { maxFloor: 3 }, begin: [battle, boss], call: save, online, call: revert, in_step]
    - expect:
        { state: { maxFloor: 1 }, uids: [], history: { $has: [{ why: replaced, data: { maxFloor: 3 } }] } }
    - [play: { maxFloor: 3 }, in_step]
    - expect: { uids: { $count: 1 }, wallet: { gold: 10 } }

- rule: A sale on the losing side is undone
  steps:
    - { call: [battle, rat], as: win }
    - [settle, device: b, join, play: { hero: There }, settle]
    - [device: a, call: [consume, $win.grant.items.0.uid, sell], begin: take_over, answer: theirs, in_step]
    - expect: { uids: [$win.grant.items.0.uid], wallet: { gold: 10 } }

- rule: Offline wins wait when another state takes the place of theirs
  cases:
    a rollback: { then: [support: [rollback, { id: $good.id }], online, call: take_over] }
    an import: { then: [call: [import_save, $file]] }
    a fresh start: { then: [call: fresh_start] }
  steps:
    - [{ support: pin, as: good }, { call: export_save, as: file }]
    - [offline, play: { maxFloor: 3 }, begin: [battle, boss], call: save, $then, in_step]
    - [expect: { uids: [] }, play: { maxFloor: 3 }, in_step]
    - expect: { uids: { $count: 1 }, wallet: { gold: 10 } }
