"""A realm's save, and the five operations that change it. Every writer of an existing realm uses one.

- `walk.save` stores what a client sent: a whole save, a JSON Patch or edits.
- `operations.replace` puts another text in its place, for a rollback, a restore or an import.
- `operations.edit` changes some of it, for a dismantle or a corrected balance.
- `operations.reset` empties the realm, and starts its next generation.
- `operations.erase` removes every realm of an account.

The first three end alike: `step.plan` finds what the new version changes, and `step.commit` stores it together
with the items, acks and scores that go with it.
"""
