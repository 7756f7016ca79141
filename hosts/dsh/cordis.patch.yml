# The row has Taskboard's id, so that a profile's settings for it carry over.
- insert:
    - id: taskboard
      name: dsh-dostuff
      config: {}
