//! Lets tests see which engine solved a position.

use super::session::Interpreter;
use crate::compile::Meaning;
use crate::runtime::ConstantState;

impl Interpreter {
    pub(crate) fn cramp_search(&mut self, entries: u64) {
        self.oracle.solver.cramp_search(entries);
    }

    pub(crate) fn hurry_crews(&mut self) {
        self.oracle.solver.hurry_crews();
    }

    #[cfg(feature = "parallel")]
    pub(crate) fn hurry_scouts(&mut self) {
        self.oracle.solver.hurry_scouts();
    }

    /// Presses Ctrl-C after this many more payments to the budget.
    pub(crate) fn interrupt_after(&mut self, payments: Option<u64>) {
        self.machine.budget.payments_left.set(payments.unwrap_or(u64::MAX));
    }

    /// How the first part of the position in a constant has been solved.
    pub(crate) fn method_of(&mut self, constant: &str) -> Vec<String> {
        let Meaning::Constant(id) = self.definitions.own.get(constant).unwrap().meaning else { panic!("no constant") };
        let ConstantState::Known(position) = self.machine.constant_state(id).clone() else { panic!("no value") };
        self.oracle.method(&mut self.machine, &position.as_parts().unwrap()[0]).unwrap().sentences
    }
}
