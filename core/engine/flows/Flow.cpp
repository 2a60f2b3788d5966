#include "core/engine/flows/Flow.h"

#include "core/domain/Text.h"

namespace redrive::engine::flows {

const Step* Flow::step(const QString& stepName) const {
    const auto found = std::ranges::find(steps, stepName, &Step::name);
    return found == steps.end() ? nullptr : &*found;
}

const Step* Flow::next(const QString& scope, const Step* after) const {
    const auto first = steps.begin() + (after ? after - steps.data() + 1 : 0);
    const auto found = std::ranges::find(first, steps.end(), scope, &Step::scope);
    return found == steps.end() ? nullptr : &*found;
}

QStringList Flow::stepNames(const QString& scope) const {
    QStringList names;
    for (const Step* each = next(scope); each; each = next(scope, each))
        names << each->name;
    return names;
}

const StepRecord* Flow::lostStepOf(const Transaction& transaction) const {
    const auto found = std::ranges::find_if(transaction.records, [&](const StepRecord& record) {
        return record.is(StepRecord::MayHaveHappened) && !stepIn(transaction.scope, record.step);
    });
    return found == transaction.records.end() ? nullptr : &*found;
}

Result<const Step*> Flow::stepIn(const QString& scope, const QString& stepName) const {
    if (const Step* found = step(stepName); found && found->scope == scope)
        return found;
    if (!next(scope))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("The flow %1 no longer has the steps under %2, of which this transaction is a part.")
                        .arg(name, scope));
    return fail(ErrorCode::InvalidInput, Text::tr("The flow %1 has no step \"%2\" for this transaction; it has: %3.")
                                             .arg(name, stepName.left(100), stepNames(scope).join(", ")));
}

} // namespace redrive::engine::flows
