#include "core/engine/ledger/SavingsCommands.h"

#include "core/domain/Text.h"
#include "core/engine/ledger/Book.h"
#include "core/engine/ledger/Clients.h"
#include "core/engine/ledger/Office.h"
#include "core/engine/ledger/SavingsAccount.h"

namespace redrive::engine {

namespace {

JsonObject accountResult(qint64 clientId, qint64 accountId, qint64 resourceId) {
    return JsonObject()
        .add("officeId", OfficeId)
        .add("clientId", clientId)
        .add("savingsId", accountId)
        .add("resourceId", resourceId);
}

Outcome<SavingsAccount> targetAccount(Execution& execution) {
    Outcome<SavingsAccount> account = findAccount(execution.database(), execution.targetId);
    if (account) {
        execution.subject.clientId = account->clientId;
        execution.subject.savingsId = account->id;
    }
    return account;
}

/// A step in an account's life, which must lie between the step before it and the business date.
struct Milestone {
    const char* resource;
    const char* field;
    const char* tooEarlyRule;
    QString previousEvent;
    QDate previousDate;
};

QDate readMilestone(Fields& fields, const Milestone& step, QDate businessDate) {
    const QDate date = fields.date(step.field, Fields::Need::Required);
    const auto code = [&](const char* rule) {
        return QString("validation.msg.%1.%2.%3").arg(step.resource, step.field, rule);
    };
    if (date > businessDate)
        fields.reject(futureDate(code("cannot.be.a.future.date"), step.field, date, businessDate));
    else if (date.isValid() && date < step.previousDate)
        fields.reject(earlyDate(code(step.tooEarlyRule), step.field, date, step.previousEvent, step.previousDate));
    return date;
}

Outcome<JsonObject> reachMilestone(Execution& execution, const SavingsAccount& account, const Milestone& step,
                                   const QString& update) {
    Fields fields(execution.body, step.resource);
    const QDate date = readMilestone(fields, step, execution.scope.businessDate());
    fields.allow({"note"});
    return fields.verdict().transform([&]() -> JsonObject {
        execution.database().run(update, date, account.id);
        return accountResult(account.clientId, account.id, account.id)
            .add("changes", JsonObject().add(step.field, isoText(date)));
    });
}

auto wrongState(const QString& code, const QString& message, qint64 id) {
    return refuse(ApiError::validation({{code, message.arg(id), "id", {QString::number(id)}}}));
}

Outcome<JsonObject> transact(Execution& execution, Posting posting) {
    const Outcome<SavingsAccount> account = targetAccount(execution);
    if (!account)
        return refuse(account.error());
    execution.subject.currency = account->currency;
    Fields fields(execution.body, "savingsaccount.transaction");
    const Movement movement{fields.date("transactionDate", Fields::Need::Required), fields.amount("transactionAmount")};
    const qint64 paymentType = fields.id("paymentTypeId");
    fields.allow({"note", "accountNumber", "checkNumber", "routingCode", "receiptNumber", "bankNumber"});
    if (const Outcome<> valid = fields.verdict(); !valid)
        return refuse(valid.error());
    if (paymentType != PaymentTypeId)
        return refuse(ApiError::notFound(
            unknownId("error.msg.payment.type.invalid", Text::tr("payment type"), paymentType, "paymentTypeId")));
    Book book(execution.database(), execution.scope.businessDate(), {account->id});
    return book.post(account->id, posting, movement).transform([&]() -> JsonObject {
        book.write();
        const qint64 transactionId = *execution.database().integer("SELECT max(id) FROM savings_transactions");
        execution.made.resourceId = transactionId;
        return accountResult(account->clientId, account->id, transactionId)
            .add("changes", JsonObject().add("paymentTypeId", paymentType));
    });
}

} // namespace

Outcome<JsonObject> createAccount(Execution& execution) {
    sql::Database& database = execution.database();
    Fields fields(execution.body, "savingsaccount");
    const qint64 clientId = fields.id("clientId");
    const qint64 productId = fields.id("productId");
    const std::optional<QString> externalId = readExternalId(fields);
    QDate clientActivated;
    if (sql::Rows client = database.select("SELECT activated_on FROM clients WHERE id = ?", clientId); client.next()) {
        execution.subject.clientId = clientId;
        clientActivated = client.date();
    }
    const QDate submitted =
        readMilestone(fields,
                      {"savingsaccount", "submittedOnDate", "cannot.be.before.client.activation.date",
                       Text::tr("the client was activated"), clientActivated},
                      execution.scope.businessDate());
    fields.allow({"fieldOfficerId"});
    if (const Outcome<> valid = fields.verdict(); !valid)
        return refuse(valid.error());
    if (!execution.subject.clientId)
        return refuse(ApiError::notFound(unknownClient(clientId, "clientId")));
    if (!database.integer("SELECT id FROM savings_products WHERE id = ?", productId))
        return refuse(ApiError::notFound(
            unknownId("error.msg.savingproduct.id.invalid", Text::tr("savings product"), productId, "productId")));
    if (!clientActivated.isValid())
        return refuse(ApiError::domainRule({"error.msg.client.not.active.exception",
                                            Text::tr("Client %1 is not active.").arg(clientId),
                                            "clientId",
                                            {QString::number(clientId)}}));

    const std::optional<qint64> id =
        database.insert("INSERT INTO savings_accounts (client_id, product_id, external_id, submitted_on, balance) "
                        "VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        clientId, productId, externalId, submitted, Amount{});
    if (!id)
        return refuse(duplicateValue("error.msg.savingsaccount.duplicate.externalId", "externalId", *externalId));
    execution.made = {.resourceId = id, .savingsId = id};
    return accountResult(clientId, *id, *id);
}

Outcome<JsonObject> approveAccount(Execution& execution) {
    return targetAccount(execution).and_then([&](const SavingsAccount& account) -> Outcome<JsonObject> {
        if (account.approvedOn.isValid())
            return wrongState("validation.msg.savingsaccount.approval.not.in.submittedandpendingapproval.state",
                              Text::tr("Account %1 is already approved."), account.id);
        return reachMilestone(execution, account,
                              {"savingsaccount.approval", "approvedOnDate", "cannot.be.before.submittal.date",
                               Text::tr("the account was applied for"), account.submittedOn},
                              "UPDATE savings_accounts SET approved_on = ? WHERE id = ?");
    });
}

Outcome<JsonObject> activateAccount(Execution& execution) {
    return targetAccount(execution).and_then([&](const SavingsAccount& account) -> Outcome<JsonObject> {
        if (!account.approvedOn.isValid() || account.activatedOn.isValid())
            return wrongState("validation.msg.savingsaccount.activate.not.in.approved.state",
                              account.activatedOn.isValid() ? Text::tr("Account %1 is already active.")
                                                            : Text::tr("Account %1 is not approved yet."),
                              account.id);
        return reachMilestone(execution, account,
                              {"savingsaccount.activate", "activatedOnDate", "cannot.be.before.approval.date",
                               Text::tr("the account was approved"), account.approvedOn},
                              "UPDATE savings_accounts SET activated_on = ? WHERE id = ?");
    });
}

Outcome<JsonObject> deposit(Execution& execution) {
    return transact(execution, Posting::Deposit);
}

Outcome<JsonObject> withdraw(Execution& execution) {
    return transact(execution, Posting::Withdrawal);
}

} // namespace redrive::engine
