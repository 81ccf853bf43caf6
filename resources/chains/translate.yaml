name: translate
description: Translate a text into another language, and check the translation
inputs:
- name: text
  type: string
  description: The text to translate
- name: language
  type: string
  description: The language to translate into
actions:
- name: attempts
  type: loop
  until: verdict.good
  max: 3
  actions:
  - name: translation
    type: model
    system: You are a translator. Reply with the translation alone.
    prompt: |-
      {% if iteration > 1 %}
      This translation was judged wrong, so do better: {{ translation }}

      {% endif %}
      Translate into {{ language }}: {{ text }}
  - name: verdict
    type: model
    system: You judge translations.
    prompt: |-
      Original: {{ text }}
      Translation: {{ translation }}

      Is the translation in {{ language }}, and does it mean the same as the original? Reply as JSON, with good: true or false.
    schema:
      good: boolean
output: '{{ translation }}'
datasets:
  Examples:
  - inputs:
      text: Thank you very much.
      language: French
    expected: merci
  - inputs:
      text: The contract ends in March.
      language: Spanish
    expected: contrato
