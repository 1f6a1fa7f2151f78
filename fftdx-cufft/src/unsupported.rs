//! The rest of cuFFT's symbols, so that every program still loads. In C, a callee may ignore its arguments.

use crate::status::Status;

macro_rules! unsupported {
    ($($name:ident)*) => {$(export!(fn $name() { Err(Status::NotSupported) });)*};
}

unsupported! {
    cufftDebug cufftGetPlanPropertyInt64 cufftResetPlanProperty cufftSetPlanPropertyInt64

    cufftXtClearCallback cufftXtSetCallback cufftXtSetCallbackSharedSize cufftXtSetJITCallback

    cufftXtExecDescriptor cufftXtExecDescriptorC2C cufftXtExecDescriptorC2R cufftXtExecDescriptorD2Z
    cufftXtExecDescriptorR2C cufftXtExecDescriptorZ2D cufftXtExecDescriptorZ2Z

    cufftXtFree cufftXtMakePlanGuru64 cufftXtMalloc cufftXtMemcpy cufftXtQueryPlan cufftXtSetGPUs cufftXtSetWorkArea
    cufftXtSetWorkAreaPolicy
}
