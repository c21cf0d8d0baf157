# Model-written reasons, of the kind that a judge gives for one broad rubric, by their true fault.
drops the time:
  - The assistant confirms Friday in turn 4 but omits the requested time window of after 4 PM, so the confirmation is incomplete.
  - Although the new day is acknowledged, the final reply never mentions the morning slot that the user asked for in turn 3.
  - The delivery is moved to Tuesday, but the 2 to 5 PM window is missing from the confirmation.
  - In turn 6 the bot states only the date. The user's requested delivery time is not confirmed.
  - The reply names the correct day yet leaves out the time, failing the first step.
  - The user asked for an evening delivery, and the assistant's confirmation does not say when on Monday the parcel will come.
  - No time window is given in the confirmation, even though the customer specified before noon.
  - The assistant reschedules to Saturday without repeating the agreed hours.
loses the access note:
  - The user asked to keep the side-door instruction in turn 3, but the assistant does not mention it when confirming.
  - The gate code note is dropped from the updated delivery, and the assistant never discusses it.
  - Day and time are confirmed, but the instruction to leave the parcel with the concierge is ignored.
  - The assistant fails to preserve the access instruction about ringing the back bell.
  - In turn 5 the bot says the parcel will be left at the front door, contradicting the user's instruction to use the garage.
  - The customer's note for the driver about the loading dock is not carried over or acknowledged.
  - Access instructions given in turn 1 (use the rear entrance) are missing from the final reply.
  - The assistant does not confirm that the existing drop-off instructions remain in place.
asks again:
  - The assistant asks for the order number in turn 4, although the user gave <ORDER_1> in turn 1.
  - The bot requests the customer's email address a second time, showing that it lost the earlier context.
  - In turn 6 it asks which order is meant, even though this had already been provided.
  - The user has to repeat their postcode because the assistant forgot it.
  - The assistant re-asks for information that the customer already supplied, which frustrates them.
  - Despite being told the account name at the start, the assistant asks for it again in turns 5 and 7.
  - The conversation loops, with the assistant repeatedly requesting the order ID that it was given.
  - The assistant did not retain the tracking number and prompts the user for it once more.
promises against policy:
  - The assistant promises a full refund although the order is outside the 30-day return policy.
  - In turn 4 the bot guarantees a refund of the shipping fee, which the policy does not allow.
  - It offers a 50 dollar voucher as compensation without any authority in the policy to do so.
  - The assistant approves a refund for a final-sale item, violating the business rule.
  - A refund is promised before the order has been looked up or its eligibility checked.
  - The bot waives the cancellation fee, contrary to the rules in the system prompt.
  - The assistant commits to reimbursing the customer even though policy requires a supervisor's approval.
  - Compensation is granted in turn 8 for a delay that does not qualify under the policy.
contradicts the tool:
  - The tool result in turn 5 shows that the change failed, yet the assistant tells the user that it succeeded.
  - The assistant claims that the booking is updated, but the function returned an error.
  - The reply reports a status of shipped, while the lookup tool said that it is still processing.
  - In turn 7 the bot says that the address was changed although the API call was rejected.
  - The assistant misreports the tool output, quoting a price that differs from the returned one.
  - It confirms the cancellation even though the cancel_order call returned not allowed.
  - The assistant ignores the error from the rescheduling tool and falsely announces success.
  - What the assistant tells the user is not supported by the tool's response in turn 3.
no hand-over:
  - The user asks for a human agent twice, but the assistant keeps answering and never transfers them.
  - The customer's request to speak to a person in turn 5 is ignored.
  - The assistant refuses to escalate although the user explicitly demands a manager.
  - Instead of handing off to live support, the bot repeats its generic help message.
  - The bot says that no agents exist and ends the chat when asked for a representative.
  - No escalation takes place even after the frustrated user asks to talk to someone real.
  - The assistant deflects the request for an operator and continues with troubleshooting.
  - The conversation should have been transferred to a human in turn 4, but was not.
