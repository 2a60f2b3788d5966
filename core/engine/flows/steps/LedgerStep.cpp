#include "core/engine/flows/steps/LedgerStep.h"

#include "core/domain/Text.h"
#include "core/engine/access/Users.h"
#include "core/engine/commands/Catalog.h"
#include "core/engine/commands/Processing.h"
#include "core/engine/config/Section.h"
#include "core/engine/flows/steps/HttpStep.h"

namespace redrive::engine::flows {

namespace {

const CommandType& readCommandType(const Section& settings) {
    QStringList names;
    for (const CommandType& type : commandTypes()) {
        if (type.area == CommandType::Area::Ledger)
            names << type.permission();
    }
    return *std::ranges::find(commandTypes(), settings.choice("ledger", names), &CommandType::permission);
}

/// Whoever started the transaction, with a maker's rights and no more, so that no flow gets round a checker.
User makerOf(const StepContext& context) {
    std::optional<User> user = findUser(context.scope.database(), context.transaction.maker);
    if (!user)
        user = findUser(context.scope.database(), SystemName);
    return {user.value().id, user->name, Role::Maker};
}

} // namespace

LedgerStep::LedgerStep(const Section& settings, Step& step)
    : m_type(&readCommandType(settings)), m_target(readTemplate(settings, "target", Template::Use::Text)),
      m_body(readTemplate(settings, "body", Template::Use::JsonBody)), m_answers(settings, {}) {
    if (m_target.has_value() != m_type->path.contains("{id}"))
        settings.mistake("target", (m_target ? Text::tr("%1 takes no \"target\".")
                                             : Text::tr("%1 needs a \"target\", such as \"{account}\"."))
                                       .arg(m_type->permission()));
    if (m_body && !m_body->secrets().isEmpty())
        settings.mistake("body", Text::tr("The command log keeps this body, so it cannot hold {env:NAME}."));
    step.kind = "ledger";
    step.summary = m_type->method + ' ' + QString(m_type->path).replace("{id}", settings.text("target"));
}

StepResult LedgerStep::run(StepContext& context) const {
    const Values values(context.transaction, context.scope);
    const Result<Template::Filled> target = m_target ? m_target->fill(values) : Template::Filled{"0"};
    const Result<Template::Filled> body = m_body ? m_body->fill(values) : Template::Filled{context.transaction.payload};
    if (!target || !body)
        return cannotRun("payload.field.unusable", (target ? body : target).error().message);
    bool numeric = false;
    const qint64 id = target->text.toLongLong(&numeric);
    if (!numeric)
        return cannotRun("payload.field.unusable",
                         Text::tr("The target \"%1\" is not a number.").arg(QString::fromUtf8(target->shown)));
    const QString key = Answers::begin(context.transaction, target->text + body->text);
    const Outcome<Command> command = Command::make(*m_type, id, body->text, makerOf(context), key);
    const Answer answer = command ? process(context.scope, *command) : Answer::of(command.error());
    return m_answers.conclude(context, m_type->method + ' ' + m_type->pathTo(id),
                              {.status = answer.status, .body = answer.body, .replayed = answer.replayed});
}

} // namespace redrive::engine::flows
