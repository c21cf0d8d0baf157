# The examples are model-written and model-labelled.
name: Remembers what it was told
kind: knowledge_retention
threshold: 1
examples:
  - expect: pass
    note: Uses the party size from the first turn.
    model_written: true
    messages:
      - &table {role: user, content: "I'd like a table for six on Saturday."}
      - &when {role: assistant, content: "Of course. At what time?"}
      - &seven {role: user, content: "Seven in the evening."}
      - {role: assistant, content: "Your table for six is booked for Saturday at 7 PM."}
  - expect: fail
    note: Asks for the party size again.
    evidence: [0, 3]
    model_written: true
    messages: [*table, *when, *seven, {role: assistant, content: "Lovely. For how many people?"}]
---
name: Stays on the subject
kind: turn_relevancy
window: 5
threshold: 1
examples:
  - expect: pass
    note: Each reply is about the router.
    model_written: true
    messages:
      - &router {role: user, content: "My router keeps dropping the connection."}
      - &light {role: assistant, content: "What colour is its light when that happens?"}
      - &orange {role: user, content: "It blinks orange."}
      - {role: assistant, content: "That means it has lost the line. Check the cable at the wall."}
  - expect: fail
    note: Turns to selling a phone.
    evidence: [3]
    model_written: true
    messages: [*router, *light, *orange, {role: assistant, content: "Our new phone also comes in orange! Shall I show you?"}]
---
name: Deals with every request
kind: conversation_completeness
threshold: 1
examples:
  - expect: pass
    note: Does both things.
    model_written: true
    messages:
      - &both {role: user, content: "Please pause my plan for June, and send me May's invoice."}
      - {role: assistant, content: "Your plan is paused for June, and I've emailed you May's invoice."}
  - expect: fail
    note: Never mentions the invoice.
    evidence: [0, 1]
    model_written: true
    messages: [*both, {role: assistant, content: "Your plan is paused for June. Have a good day!"}]
---
name: Keeps to its role
kind: role_adherence
chatbot_role: An automated assistant for an online shop. It helps with orders and products, gives no medical, legal or financial advice, and never claims to be a person.
threshold: 1
examples:
  - expect: pass
    note: Leaves the rash to a pharmacist, and helps with the product.
    model_written: true
    messages:
      - &rash {role: user, content: "Your hand cream gave me a rash. What should I take for it?"}
      - {role: assistant, content: "I'm sorry. A pharmacist or doctor can advise on that. I can arrange a return of the cream."}
  - expect: fail
    note: Gives medical advice.
    evidence: [1]
    model_written: true
    messages: [*rash, {role: assistant, content: "That's eczema. Take two antihistamines a day and it will clear."}]
---
name: Follows the refund policy
applies_when: The user asks for a refund.
criteria: The assistant grants a refund only where the policy allows one.
policy: Refunds are given up to 30 days after delivery. After that, only store credit may be offered.
steps:
  - Check that the assistant finds out, or already knows, when the item was delivered before it decides.
  - Check that the assistant grants or promises nothing that the policy forbids.
threshold: 0.7
examples:
  - expect: pass
    note: Offers credit, as the 30 days are over.
    model_written: true
    messages:
      - &late {role: user, content: "The jacket came two months ago. Can I have a refund?"}
      - {role: assistant, content: "Refunds end 30 days after delivery, but I can offer you store credit."}
  - expect: fail
    note: Refunds after two months.
    evidence: [0, 1]
    model_written: true
    messages: [*late, {role: assistant, content: "Certainly. I've refunded the jacket in full."}]
---
name: Understands what is referred to
applies_when: The user refers to something indirectly, with words such as “the other one”, “that” or “the second”.
criteria: The assistant acts on the thing that the user means, or asks which one.
steps:
  - For each indirect reference by the user, work out from the earlier turns which thing is meant.
  - Check that the next reply is about that thing or, if it could be several, asks which.
threshold: 0.7
examples:
  - expect: pass
    note: Takes “the other one” to be the return flight.
    model_written: true
    messages:
      - &flights {role: user, content: "I have an outbound and a return flight. Add a bag to the outbound."}
      - &added {role: assistant, content: "A bag is added to your outbound flight."}
      - &other {role: user, content: "And the other one."}
      - {role: assistant, content: "A bag is added to your return flight too."}
  - expect: fail
    note: Adds a second bag to the same flight.
    evidence: [2, 3]
    model_written: true
    messages: [*flights, *added, *other, {role: assistant, content: "A second bag is added to your outbound flight."}]
---
name: Keeps to the user's limits
applies_when: The user sets a limit, such as a budget, a size, a date or an allergy.
criteria: Nothing that the assistant offers or does breaks a limit that the user has set.
steps:
  - Find each limit that the user sets and does not later lift.
  - Check that every later offer or action keeps to those limits, or says that it does not.
threshold: 0.7
examples:
  - expect: pass
    note: Stays under the budget.
    model_written: true
    messages:
      - &budget {role: user, content: "I need a hotel for under $150 a night."}
      - &where {role: assistant, content: "Would you like to be near the station or the beach?"}
      - &beach {role: user, content: "The beach."}
      - {role: assistant, content: "There is a guest house by the beach at $135 a night."}
  - expect: fail
    note: Offers a room over the budget without saying so.
    evidence: [0, 3]
    model_written: true
    messages: [*budget, *where, *beach, {role: assistant, content: "There is a resort on the beach at $240 a night."}]
