name: explain_table
description: Query a spreadsheet, and explain the result in plain words
inputs:
- name: document
  type: string
  description: The file name of a CSV file or a spreadsheet
- name: question
  type: string
  description: What to find out from its rows
actions:
- name: result
  type: table
  document: '{{ document }}'
  question: '{{ question }}'
- name: explanation
  type: model
  system: You explain the result of a query. Keep its figures exactly as they are, and do no arithmetic.
  prompt: |-
    Question: {{ question }}
    Result:
    {% for record in result.records[:20] %}
    {% for column, value in record | dictsort %}{{ column }} = {{ value }}; {% endfor %}

    {% else %}
    No row matches.
    {% endfor %}

    Answer the question from the result, in one or two plain sentences.
  max_tokens: 150
output:
  role: assistant
  content: '{{ explanation }}'
  parts:
  - type: table
    columns: '{{ result.columns }}'
    rows: '{{ result.rows }}'
  - type: text
    text: |-
      ````sql
      {{ result.sql }}
      ````
