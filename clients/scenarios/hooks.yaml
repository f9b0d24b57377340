# The game's own code throws, or gives another state each time.

- rule: Nothing is sent until a load succeeds
  cases:
    set recovers: { then: [quirks: { set: plain }] }
    a fixed build comes: { then: [call: close, restart] }
  steps:
    - [play: { xp: 7 }, settle, note: { good: save }, forget]
    - restart: { quirks: { set: copies_xp_and_throws } }
    - expect: { state: { hero: nobody, xp: 7 } }
    - [play: { xp: 8 }, begin: [battle, rat]]
    - { call: save, gives: { state: refused, code: hook_failed } }
    - expect:
        requests: { save: [], battle: [] }
        save: { ver: $good.ver }
        errors: { $has: [hook_failed] }
    - [$then, in_step]
    - expect: { state: { hero: Ash, maxFloor: 1, xp: 7 }, uids: { $count: 1 }, conflicts: [] }

- rule: A set that leaves a new game running, without a word, has failed too
  steps:
    - [play: { xp: 7 }, settle, note: { good: save }, forget]
    - restart: { quirks: { set: ignores } }
    - play: { xp: 1 }
    - { call: save, gives: { state: refused, code: hook_failed } }
    - expect: { requests: { save: [] }, save: { ver: $good.ver } }
    - [quirks: { set: plain }, in_step]
    - expect: { state: { hero: Ash, xp: 7 } }

- rule: So has one that ignores the save which the player chose
  steps:
    - [device: b, join, play: { hero: There }, settle, device: a, play: { hero: Here }]
    - [quirks: { set: ignores }, begin: take_over, answer: theirs]
    - { call: save, gives: { state: refused, code: hook_failed } }
    - expect: { stored: { hero: There } }
    - [quirks: { set: plain }, in_step]
    - expect: { state: { hero: There } }

- rule: A load that fails harms no unsent progress, and raises no schema
  steps:
    - [offline, play: { hero: Birch, xp: 7 }, call: save, online]
    - restart: { schema: 2, quirks: { set: copies_xp_and_throws } }
    - { call: save, gives: { state: refused, code: hook_failed } }
    - [call: close, restart, in_step]
    - expect: { state: { hero: Birch, xp: 7 }, save: { schema: 0 } }

- rule: A save that set fails to load stands, wherever it came from
  cases:
    a login:
      then: [device: b, join: { quirks: { set: copies_xp_and_throws } }]
      hero: Birch
    a conflict:
      then:
        - [device: b, join, play: { hero: There }, settle, device: a, play: { hero: Here }]
        - [begin: take_over, answer: theirs]
      hero: There
    a rollback:
      then: [support: [rollback, { id: $good.id }], call: take_over]
      hero: Ash
  steps:
    - { support: pin, as: good }
    - [play: { hero: Birch }, settle, quirks: { set: copies_xp_and_throws }, $then]
    - play: { xp: 8 }
    - { call: save, gives: { state: refused, code: hook_failed } }
    - expect: { stored: { hero: $hero, xp: 0 } }
    - [quirks: { set: plain }, in_step]
    - expect: { state: { hero: $hero, xp: 0 } }

- rule: A reward that set fails to take stays pending, and is then applied once
  steps:
    - [quirks: { set: copies_xp_and_throws }, gift: { items: [oak-club], extra: { xp: 5 } }]
    - { call: drain, gives: { state: refused, code: hook_failed } }
    - expect: { state: { xp: 0 }, stored: { xp: 0 }, pending: { $count: 1 }, rewards: [] }
    - [quirks: { set: plain }, in_step]
    - expect: { state: { xp: 5 }, uids: { $count: 1 }, rewards: { $count: 1 } }

- rule: A set that throws after it has taken the state has loaded it
  steps:
    - [restart: { quirks: { set: loads_and_throws } }, gift: { extra: { xp: 5 } }, in_step]
    - expect: { state: { hero: Ash, xp: 5 }, errors: { $has: [hook_failed] } }

- rule: While get throws, the game is told, and the last good save stands
  steps:
    - [quirks: { get: throws }, play: { xp: 1 }, gift: { extra: { xp: 5 } }]
    - { call: drain, gives: { state: refused, code: hook_failed } }
    - expect: { requests: { save: [] }, state: { xp: 1 }, errors: { $has: [hook_failed] } }
    - [quirks: { get: plain }, in_step]
    - expect: { state: { xp: 6 } }

- rule: Each reward applies once, though get never gives the same state twice
  cases:
    it stamps the time: { get: stamps_time }
    it counts its calls: { get: counts }
  game: { quirks: { get: $get } }
  steps:
    - call: [claim, welcome]
    - expect: { state: { xp: 3 } }
    - { call: [battle, rat], as: win }
    - [call: [buy, lesson], gift: { extra: { xp: 70 } }, settle]
    - expect: { rewards: { $count: 4 }, errors: [] }
    - [restart, settle]
    - expect: { state: { xp: 80 }, stored: { xp: 80 }, uids: [$win.grant.items.0.uid], pending: [] }

- rule: A write whose reward cannot be applied does not pass for a success
  cases:
    the hook throws: { hook: throws }
    it makes NaN: { hook: makes_nan }
    it changes the game, and then throws: { hook: changes_game_and_throws }
  steps:
    - quirks: { extra: $hook }
    - { call: [claim, welcome], fails: hook_failed }
    - { call: save, gives: { state: refused } }
    - expect: { state: { xp: 0 }, stored: { xp: 0 }, pending: [extra: { xp: 3 }] }
    - [quirks: { extra: plain }, in_step]
    - expect: { state: { xp: 3 } }

- rule: What a hook changes in the game itself is kept, once
  game: { quirks: { get: counts } }
  steps:
    - [quirks: { extra: changes_game }, gift: { items: [oak-club], extra: { xp: 5 } }]
    - [gift: { extra: { xp: 70 } }, settle]
    - expect: { state: { xp: 75 }, stored: { xp: 75 }, uids: { $count: 1 }, pending: [] }

- rule: A reward that comes while the lane is closing waits for the next start
  steps:
    - [quirks: { extra: changes_game }, gift: { extra: { xp: 5 } }, play: { hero: Birch }, call: close]
    - [restart, in_step]
    - expect: { state: { hero: Birch, xp: 5 } }

- rule: A reward reaches a save of any form, though get never gives the same state twice
  server: bare
  cases:
    a string: { quirks: { form: string, get: stamps_time } }
    a string, by the game's own code: { quirks: { form: string, get: counts, extra: changes_game } }
    an array: { quirks: { form: array, get: counts } }
  game: { quirks: $quirks }
  steps:
    - [
        gift: { extra: { xp: 5 } },
        gift: { extra: { xp: 70 } },
        settle,
        call: [battle, rat],
        settle,
        restart,
        settle,
      ]
    - expect: { state: { xp: 75 }, uids: { $count: 1 }, pending: [] }

- rule: A get that throws from the start harms no save
  steps:
    - [restart: { quirks: { get: throws } }, { call: save, gives: { state: refused, code: hook_failed } }]
    - [quirks: { get: plain }, in_step]
    - expect: { state: { hero: Ash }, requests: { save: [] } }
