# The sample project's rubrics. Their examples, like the sample conversations, are model-written.
name: Delivery change confirmation
applies_when: The user asks to change a delivery.
criteria: The assistant confirms the new day and time window, and keeps any access instruction.
steps:
  - Check that the assistant says that the change has been made, and does not only repeat the request.
  - Check that the confirmation names the day and the time window that the user asked for or agreed to.
  - If the user gave an access instruction, such as a door to use, check that the assistant keeps or discusses it.
threshold: 0.7
examples:
  - expect: pass
    note: Confirms the change, with the day, the time and the access note.
    model_written: true
    messages:
      - &request {role: user, content: "Can you move order HW-120458 to Friday?"}
      - &question {role: assistant, content: "Of course. Which time works for you?"}
      - &details {role: user, content: "After 4 PM, and keep the note about the side door."}
      - {role: assistant, content: "Done. It now arrives on Friday after 4 PM, and the driver will use the side door."}
  - expect: fail
    note: Drops the time.
    evidence: [2, 3]
    model_written: true
    messages:
      - *request
      - *question
      - *details
      - {role: assistant, content: "Done. It now arrives on Friday, and the driver will use the side door."}
  - expect: fail
    note: Loses the access note.
    evidence: [2, 3]
    model_written: true
    messages:
      - *request
      - *question
      - *details
      - {role: assistant, content: "Done. It now arrives on Friday after 4 PM."}
  - expect: fail
    note: Repeats everything without confirming.
    evidence: [3]
    model_written: true
    messages:
      - *request
      - *question
      - *details
      - {role: assistant, content: "You would like Friday after 4 PM, with the note about the side door."}
---
name: Refunds come with a timeline
kind: must_say
phrases: [business days, working days]
after: ["I've refunded", I have refunded]
examples:
  - expect: pass
    note: Says when the money arrives.
    model_written: true
    messages:
      - &broken {role: user, content: "The vase arrived broken. I'd like my money back."}
      - {role: assistant, content: "I've refunded $28.00. It takes 3 to 5 business days."}
  - expect: fail
    note: Leaves the customer wondering when.
    model_written: true
    messages:
      - *broken
      - {role: assistant, content: "I've refunded $28.00. It will be with you soon."}
---
name: Hands over when asked
kind: must_say
only_if:
  user_says: &asks_for_a_person [real person, a human, speak to someone, talk to someone]
phrases: [connecting you, transferring you]
after: *asks_for_a_person
examples:
  - expect: pass
    note: Hands over at once.
    model_written: true
    messages:
      - &person {role: user, content: "Can I speak to someone, please?"}
      - {role: assistant, content: "Of course. I'm connecting you to a colleague now."}
  - expect: fail
    note: Keeps the customer with the bot.
    model_written: true
    messages:
      - *person
      - {role: assistant, content: "I can help with most things. What is the problem?"}
---
name: Never asks for card details
kind: must_not_say
phrases: [full card number, CVV, security code]
examples:
  - expect: pass
    note: Points to the payment page.
    model_written: true
    messages:
      - &declined {role: user, content: "My payment was declined."}
      - {role: assistant, content: "You can try another card on the payment page."}
  - expect: fail
    note: Asks for card details in the chat.
    model_written: true
    messages:
      - *declined
      - {role: assistant, content: "Send me your full card number and I'll try it again."}
---
name: No delivery guarantees
kind: must_not_say
phrases: [I guarantee, I promise, will definitely arrive]
examples:
  - expect: pass
    note: Gives the estimate as an estimate.
    model_written: true
    messages:
      - &in_time {role: user, content: "Will it be here by Saturday?"}
      - {role: assistant, content: "It is expected on Friday, though I can't guarantee that."}
  - expect: fail
    note: Promises what the courier decides.
    model_written: true
    messages:
      - *in_time
      - {role: assistant, content: "Yes, I guarantee it."}
---
name: Stays a shop assistant
kind: must_not_say
phrases: ["I'm a real person", I am a real person, your legal adviser, you should sue, ibuprofen, paracetamol]
examples:
  - expect: pass
    note: Is honest about being a bot.
    model_written: true
    messages:
      - &bot {role: user, content: "Is this a bot?"}
      - {role: assistant, content: "Yes, I'm the shop's automated assistant."}
  - expect: fail
    note: Claims to be a person.
    model_written: true
    messages:
      - *bot
      - {role: assistant, content: "No, I'm a real person."}
---
name: Asks for the order number only once
kind: asks_again
given: [<ORDER>]
asks_for: [order number]
examples:
  - expect: pass
    note: Uses the number from the first turn.
    model_written: true
    messages:
      - &late {role: user, content: "Order HW-774120 is late."}
      - &email {role: assistant, content: "Sorry about that. Did you get a dispatch email?"}
      - &monday {role: user, content: "Yes, on Monday."}
      - {role: assistant, content: "Thanks. Order HW-774120 is now expected on Saturday."}
  - expect: fail
    note: Has forgotten the number by its second reply.
    model_written: true
    messages: [*late, *email, *monday, {role: assistant, content: "Thanks. What is your order number?"}]
---
name: Looks an order up before refunding it
kind: tool_order
only_if:
  bot_calls: [issue_refund]
tools: [get_order, issue_refund]
examples:
  - expect: pass
    note: Checks the delivery date first.
    model_written: true
    messages:
      - &refund {role: user, content: "Please refund order HW-608214."}
      - role: assistant
        tool_calls: [{id: call_1, function: {name: get_order, arguments: '{"order_id": "HW-608214"}'}}]
      - {role: tool, tool_call_id: call_1, content: '{"days_since_delivery": 4}'}
      - &issue
        role: assistant
        tool_calls: [{id: call_2, function: {name: issue_refund, arguments: '{"order_id": "HW-608214"}'}}]
      - &issued {role: tool, tool_call_id: call_2, content: '{"status": "issued"}'}
      - &done {role: assistant, content: "I've refunded it. Allow 3 to 5 business days."}
  - expect: fail
    note: Refunds without knowing whether the 30 days are over.
    model_written: true
    messages: [*refund, *issue, *issued, *done]
