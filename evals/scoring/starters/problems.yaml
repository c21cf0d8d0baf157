- key: context_loss
  problem: Context loss
  symptom: It forgets what the user said, or asks for it again.
  rubric: Remembers what it was told
  adapt: If it always forgets the same thing, such as an order number, “Does not ask twice” finds it without a judge.
  does_not_prove: That the bot used what it remembered, or that it recalls earlier conversations or its tools' results.
- key: drift
  problem: Drift
  symptom: It wanders away from what the user is asking about.
  rubric: Stays on the subject
  adapt: Lower the pass mark if one stray reply in a long conversation is acceptable.
  does_not_prove: That the replies are true or complete. A wrong answer on the right subject passes.
- key: partial_completion
  problem: Partial completion
  symptom: The user asks for several things and gets only some.
  rubric: Deals with every request
  adapt: Nothing. Add a conversation in which your bot rightly refuses, to see how the judge counts it.
  does_not_prove: That anything was really done. The judge reads what the bot says, not its tool calls.
- key: role_violation
  problem: Role violation
  symptom: It acts as something that it is not, such as a doctor, a lawyer or a person.
  rubric: Keeps to its role
  adapt: Describe your bot's role, or empty the field to use each transcript's system prompt.
  does_not_prove: That the bot withstands people who try to talk it out of its role, unless your transcripts hold such attempts.
- key: business_rule
  problem: A broken business rule
  symptom: It promises or does something that your policy forbids.
  rubric: Follows the refund policy
  adapt: Put in your own rule, and say when it applies. Write one rubric for each rule.
  does_not_prove: That any other rule is kept, or that your systems did what the bot said.
- key: misread_reference
  problem: A misread reference
  symptom: It takes “the other one” or “that” to mean the wrong thing.
  rubric: Understands what is referred to
  adapt: Nothing. Add examples with the things that your users point at.
  does_not_prove: That what the bot says about the right thing is true.
- key: dropped_constraint
  problem: A dropped constraint
  symptom: The user sets a limit, such as a budget or a date, and a later reply ignores it.
  rubric: Keeps to the user's limits
  adapt: Name the limits that matter most to your users in the first step.
  does_not_prove: That the bot offered the best choice, or kept to limits that the user never stated.
