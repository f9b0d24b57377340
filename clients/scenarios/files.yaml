# A player's export and import of a save file.

- rule: A file has the same form in every SDK
  steps:
    - [restart: { schema: 2 }, gift: { gid: one, extra: { xp: 5 } }, settle, offline, play: { hero: Birch }]
    - note: { account: account, state: state }
    - call: export_save
      gives:
        $parsed:
          $exactly:
            grantlane: 1
            account: $account
            realm: main
            generation: 1
            schema: 2
            ack: { through: 1, also: [] }
            grants: [{ seq: 1, gid: one }]
            save: $state

- rule: An own file brings later rewards again, and no sold item or spent gold
  steps:
    - { gift: { items: [oak-club, rusty-sword], extra: { xp: 5 } }, as: early }
    - [settle, { call: export_save, as: file }]
    - { gift: { items: [oak-club], extra: { xp: 70 }, currency: { gold: 20 } }, as: late }
    - [call: [consume, $early.items.0.uid, sell], play: { maxFloor: 9 }, settle, play: { hero: Unsent }]
    - [forget, call: [import_save, $file], in_step]
    - expect:
        state: { hero: Ash, maxFloor: 1, xp: 75 }
        uids: [$early.items.1.uid, $late.items.0.uid]
        wallet: { gold: 25 }
        conflicts: []
        whys: { $has: [load] }
        history:
          $has: [{ why: force, data: { maxFloor: 9 } }, { why: replaced, data: { hero: Unsent } }]
    - [call: [import_save, $file], in_step]
    - expect: { state: { xp: 75 }, uids: { $count: 2 }, wallet: { gold: 25 } }

- rule: Another account's file repeats no reward, swallows none, and brings no item
  steps:
    - { gift: { items: [oak-club], extra: { xp: 5 } }, as: own }
    - [settle, note: { ack: state.grantAck }, device: b, start]
    - [call: [battle, rat], call: [battle, rat], call: [battle, rat], play: { hero: Other }, settle]
    - { call: export_save, as: file }
    - [device: a, gift: { extra: { xp: 70 } }, call: [import_save, $file], in_step]
    - expect: { state: { hero: Other, xp: 70 }, uids: [$own.items.0.uid], wallet: { gold: $absent } }

- rule: Under mirror authority, another account's file brings its items
  server: mirror
  steps:
    - [gift: { items: [oak-club] }, settle, device: b, start]
    - { call: [battle, rat], as: win }
    - { call: export_save, as: file }
    - [device: a, call: [import_save, $file], in_step]
    - expect: { uids: [$win.grant.items.0.uid] }

- rule: A file from before a reset counts as another account's
  steps:
    - [gift: { items: [oak-club], extra: { xp: 5 } }, settle, { call: export_save, as: file }]
    - [support: reset, call: take_over, gift: { extra: { xp: 70 } }, settle]
    - [call: [import_save, $file], in_step]
    - expect: { state: { hero: Ash, xp: 5 }, uids: [] }

- rule: A bare save can be imported, even offline, and its ack is not believed
  steps:
    - [offline, gift: { extra: { xp: 5 } }]
    - call: [import_save, $text: { hero: Bare, maxFloor: 0, xp: 1, bag: [], grantAck: { through: 50 } }]
      gives: { state: offline }
    - [restart, in_step]
    - expect: { state: { hero: Bare, maxFloor: 0, xp: 6 }, conflicts: [] }

- rule: A file that cannot be loaded changes nothing
  steps:
    - [play: { xp: 1 }, note: { before: state }]
    - { call: [import_save, '{"grantlane":1,"save":{"hero":'], fails: bad_request }
    - { call: [import_save, ""], fails: bad_request }
    - { call: [import_save, "7"], fails: bad_request }
    - { call: [import_save, '{"grantlane":"1","save":{}}'], fails: bad_request }
    - { call: [import_save, '{"xp":NaN}'], fails: bad_request }
    - { call: [import_save, $text: { grantlane: 1, schema: 0 }], fails: bad_request }
    - { call: [import_save, $text: { grantlane: 1, schema: 1, save: {} }], fails: client_outdated }
    - { call: [import_save, $text: { grantlane: 2, schema: 0, save: {} }], fails: client_outdated }
    - { call: [import_save, $text: { pad: { $letters: 210000 } }], fails: too_large }
    - note: { account: account }
    - call:
        - import_save
        - $text:
            { grantlane: 1, account: $account, realm: main, generation: 1, schema: 0, grants: [1], save: {} }
      fails: bad_request
    - quirks: { set: copies_xp_and_throws }
    - { call: [import_save, $text: { hero: Other, xp: 9 }], fails: hook_failed }
    - in_step
    - expect: { state: { $exactly: $before } }

- rule: A game's own import is play, and its old ack repeats no reward
  steps:
    - [gift: { extra: { xp: 5 } }, settle, note: { old: state }]
    - [gift: { extra: { xp: 70 } }, settle, replace: $old, settle, restart, in_step]
    - expect: { state: { xp: 5 } }

- rule: What the game has loaded by itself gives way to the device's copy, and is in history
  steps:
    - [restart: { state: { hero: Imported, xp: 50 } }, in_step]
    - expect:
        state: { hero: Ash }
        history: { $has: [{ why: displaced, data: { hero: Imported, xp: 50 } }] }

- rule: A file whose whole numbers have gained a point loads as it did
  steps:
    - [call: [import_save, '{"grantlane":1.0,"schema":0.0,"save":{"hero":"Elm"}}'], in_step]
    - expect: { progress: { $exactly: { hero: Elm } } }

- rule: Another slot's file counts as another account's
  steps:
    - [gift: { items: [oak-club], extra: { xp: 5 } }, settle, { call: export_save, as: file }, call: close]
    - [
        connect: { realm: two },
        follow: two,
        settle,
        gift: { extra: { xp: 70 } },
        call: [import_save, $file],
        in_step,
      ]
    - expect: { state: { hero: Ash, xp: 75 }, uids: [] }
