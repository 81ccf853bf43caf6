name: summarise_topic
description: Write a briefing on a topic, from all that the library has on it
inputs:
- name: topic
  type: string
  description: What the briefing is about
actions:
- name: passages
  type: search
  query: '{{ topic }}'
  count: 4
- name: briefing
  type: model
  system: You summarise excerpts. Keep names and figures exactly as written, and add nothing.
  prompt: |-
    {% for passage in passages %}
    From {{ passage.document }}:
    {{ passage.text | truncate(900) }}

    {% else %}
    There are no excerpts.

    {% endfor %}
    Using only the text above, say in at most four sentences what it states about: {{ topic }}
  max_tokens: 250
output:
  role: assistant
  content: '{{ briefing if passages else "The library has nothing on that." }}'
