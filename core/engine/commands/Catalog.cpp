#include "core/engine/commands/Catalog.h"

#include "core/domain/Text.h"
#include "core/engine/controls/BusinessDates.h"
#include "core/engine/controls/CheckedPermissions.h"
#include "core/engine/controls/Jobs.h"
#include "core/engine/controls/Settings.h"
#include "core/engine/instructions/InstructionCommands.h"
#include "core/engine/ledger/Clients.h"
#include "core/engine/ledger/Groups.h"
#include "core/engine/ledger/SavingsCommands.h"
#include "core/engine/ledger/Transfers.h"

namespace redrive::engine {

const std::vector<CommandType>& commandTypes() {
    constexpr auto Control = CommandType::Area::Controls;
    static const std::vector<CommandType> types{
        {"CREATE", "CLIENT", "POST", "/clients", "/clients/template", createClient},
        {"CREATE", "GROUP", "POST", "/groups", "/groups/template", createGroup},
        {"CREATE", "CENTER", "POST", "/centers", "/centers/template", createCentre},
        {"CREATE", "SAVINGSACCOUNT", "POST", "/savingsaccounts", "/savingsaccounts/template", createAccount},
        {"APPROVE", "SAVINGSACCOUNT", "POST", "/savingsaccounts/{id}?command=approve", {}, approveAccount},
        {"ACTIVATE", "SAVINGSACCOUNT", "POST", "/savingsaccounts/{id}?command=activate", {}, activateAccount},
        {"DEPOSIT", "SAVINGSACCOUNT", "POST", "/savingsaccounts/{id}/transactions?command=deposit",
         "/savingsaccounts/{id}/transactions", deposit},
        {"WITHDRAWAL", "SAVINGSACCOUNT", "POST", "/savingsaccounts/{id}/transactions?command=withdrawal",
         "/savingsaccounts/{id}/transactions", withdraw},
        {"CREATE", "ACCOUNTTRANSFER", "POST", "/accounttransfers", {}, createTransfer},
        {"CREATE", "STANDINGINSTRUCTION", "POST", "/standinginstructions", {}, createInstruction},
        {"UPDATE", "STANDINGINSTRUCTION", "PUT", "/standinginstructions/{id}?command=update", "/standinginstructions",
         updateInstruction},
        {"DELETE", "STANDINGINSTRUCTION", "PUT", "/standinginstructions/{id}?command=delete", "/standinginstructions",
         deleteInstruction},
        {"RETRY", "STANDINGINSTRUCTION", "POST", "/recovery/instructions/{id}/retries", {}, retryInstruction, Control},
        {"UPDATE", "BUSINESS_DATE", "POST", "/businessdate", {}, updateBusinessDate, Control},
        {"UPDATE", "CONFIGURATION", "PUT", "/configurations/{id}", {}, updateSetting, Control},
        {"UPDATE", "PERMISSION", "PUT", "/permissions", {}, updateCheckedPermissions, Control},
        {"UPDATE", "SCHEDULER", "PUT", "/jobs/{id}", "/updateJobDetail/{id}/updateJobDetail", updateJob, Control},
        {"EXECUTEJOB", "SCHEDULER", "POST", "/jobs/{id}?command=executeJob", {}, executeJob, Control, 202},
        {"START", "SCHEDULER", "POST", "/scheduler?command=start", {}, startScheduler, Control, 202},
        {"STOP", "SCHEDULER", "POST", "/scheduler?command=stop", {}, stopScheduler, Control, 202},
    };
    return types;
}

const CommandType& commandType(QStringView action, QStringView entity) {
    for (const CommandType& type : commandTypes()) {
        if (type.action == action && type.entity == entity)
            return type;
    }
    throw sql::Failure(sql::Failure::Kind::Other,
                       Text::tr("The log holds the unknown command %1 %2.").arg(action, entity));
}

QStringList permissionsOf(Role role) {
    if (role == Role::Admin)
        return {"ALL_FUNCTIONS"};
    QStringList permissions{"ALL_FUNCTIONS_READ"};
    for (const CommandType& type : commandTypes()) {
        if (role >= type.role())
            permissions << type.permission();
        if (role >= Role::Operator)
            permissions << type.permission() + "_CHECKER";
    }
    if (role >= Role::Operator)
        permissions << "RECOVER_TRANSACTION" << "RESUBMIT_REJECTION";
    return permissions;
}

} // namespace redrive::engine
