//! One element of the Accessibility API. Each call is a blocking message to the other app.

use std::ptr;

use accessibility_sys::{
    AXUIElementCopyElementAtPosition, AXUIElementCopyMultipleAttributeValues,
    AXUIElementCreateApplication, AXUIElementCreateSystemWide, AXUIElementGetPid,
    AXUIElementGetTypeID, AXUIElementPerformAction, AXUIElementRef, AXUIElementSetAttributeValue,
    AXUIElementSetMessagingTimeout, AXValueGetTypeID, AXValueGetValue, AXValueType,
    kAXErrorCannotComplete, kAXErrorNoValue, kAXErrorSuccess, kAXValueTypeCGPoint,
    kAXValueTypeCGSize,
};
use core_foundation::array::CFArray;
use core_foundation::base::{CFHash, CFType, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::string::CFString;
use core_graphics::geometry::{CGPoint, CGRect, CGSize};

use super::screen::rect;
use crate::accessibility::Worked;
use crate::input::Point;
use crate::screen::Rect;

const CALL_SECONDS: f32 = 0.5;

pub struct Element(CFType);

/// The app did not answer, or has no accessibility.
pub struct Silent;

impl Element {
    /// Gives `None` for Errand itself, since reading its own tree from a worker thread can crash it.
    pub fn app(pid: u32) -> Option<Self> {
        let pid = (pid != std::process::id())
            .then_some(pid)?
            .try_into()
            .ok()?;
        // SAFETY: the create rule takes over the new element.
        Some(Self(unsafe {
            CFType::wrap_under_create_rule(AXUIElementCreateApplication(pid).cast())
        }))
    }

    pub fn system() -> Self {
        // SAFETY: the create rule takes over the new element. On this one, the timeout holds for the whole process.
        unsafe {
            let system = Self(CFType::wrap_under_create_rule(
                AXUIElementCreateSystemWide().cast(),
            ));
            AXUIElementSetMessagingTimeout(system.raw(), CALL_SECONDS);
            system
        }
    }

    pub fn pid(&self) -> Option<u32> {
        let mut pid = 0;
        // SAFETY: the element is alive, and the pointer is to a live local.
        let status = unsafe { AXUIElementGetPid(self.raw(), &raw mut pid) };
        (status == kAXErrorSuccess).then_some(pid)?.try_into().ok()
    }

    /// It is the same for one element at every read.
    pub fn id(&self) -> u64 {
        // SAFETY: the element is alive.
        unsafe { CFHash(self.0.as_CFTypeRef()) as u64 }
    }

    /// What this app has at a point, whatever other apps have in front of it.
    pub fn at(&self, point: Point) -> Result<Option<Self>, Silent> {
        let mut found = ptr::null_mut();
        // SAFETY: the element is alive, and the pointer is to a live local.
        let status = unsafe {
            AXUIElementCopyElementAtPosition(
                self.raw(),
                point.x as f32,
                point.y as f32,
                &raw mut found,
            )
        };
        if status == kAXErrorSuccess && !found.is_null() {
            // SAFETY: the call made a new reference, which the create rule takes over.
            Ok(Some(Self(unsafe {
                CFType::wrap_under_create_rule(found.cast())
            })))
        } else if status == kAXErrorNoValue {
            Ok(None)
        } else {
            Err(Silent)
        }
    }

    /// Says whether the app took the value.
    pub fn set(&self, attribute: &'static str, value: &impl TCFType) -> bool {
        let name = CFString::from_static_string(attribute);
        // SAFETY: the name and the value outlive the call.
        unsafe {
            AXUIElementSetAttributeValue(
                self.raw(),
                name.as_concrete_TypeRef(),
                value.as_CFTypeRef(),
            ) == kAXErrorSuccess
        }
    }

    pub fn perform(&self, action: &'static str) -> Worked {
        let name = CFString::from_static_string(action);
        // SAFETY: the element and the name outlive the call.
        let status = unsafe { AXUIElementPerformAction(self.raw(), name.as_concrete_TypeRef()) };
        if status == kAXErrorSuccess {
            Worked::Done
        } else if status == kAXErrorCannotComplete {
            Worked::Unanswered
        } else {
            Worked::NotOffered
        }
    }

    pub fn of(value: CFType) -> Option<Self> {
        // SAFETY: it takes no arguments.
        (value.type_of() == unsafe { AXUIElementGetTypeID() }).then_some(Self(value))
    }

    fn raw(&self) -> AXUIElementRef {
        self.0.as_CFTypeRef().cast_mut().cast()
    }

    /// Reads several attributes with one message. The slot of a missing attribute holds a value of
    /// another type, so callers check types.
    pub fn get<const N: usize>(&self, names: [&'static str; N]) -> [Option<CFType>; N] {
        let names = CFArray::from_CFTypes(&names.map(CFString::from_static_string));
        let mut values = ptr::null();
        // SAFETY: on success `values` is a new array, which the create rule takes over.
        let values: Option<CFArray<CFType>> = unsafe {
            let copied = AXUIElementCopyMultipleAttributeValues(
                self.raw(),
                names.as_concrete_TypeRef(),
                0,
                &raw mut values,
            );
            (copied == kAXErrorSuccess && !values.is_null())
                .then(|| CFArray::wrap_under_create_rule(values))
        };
        std::array::from_fn(|index| {
            values
                .as_ref()?
                .get(index as isize)
                .map(|value| value.clone())
        })
    }

    pub fn bounds(&self) -> Rect {
        let [position, size] = self.get(["AXPosition", "AXSize"]);
        rect(CGRect::new(
            &unpack::<CGPoint>(position, kAXValueTypeCGPoint),
            &unpack::<CGSize>(size, kAXValueTypeCGSize),
        ))
    }
}

pub fn flag(value: Option<CFType>) -> Option<bool> {
    value?.downcast::<CFBoolean>().map(bool::from)
}

pub fn text(value: Option<CFType>) -> String {
    value
        .and_then(|value| value.downcast::<CFString>())
        .as_ref()
        .map(super::to_string_lossy)
        .unwrap_or_default()
}

pub fn elements(list: Option<CFType>) -> Vec<Element> {
    let Some(list) = list.and_then(|list| list.downcast::<CFArray>()) else {
        return Vec::new();
    };
    // SAFETY: an attribute's array holds Core Foundation objects, and the get rule retains each.
    list.iter()
        .filter_map(|item| Element::of(unsafe { CFType::wrap_under_get_rule(*item) }))
        .collect()
}

fn unpack<T: Default>(value: Option<CFType>, kind: AXValueType) -> T {
    let mut unpacked = T::default();
    // SAFETY: callers pair `kind` with its type, and nothing is written unless the value is an AXValue of that kind.
    unsafe {
        if let Some(value) = value.filter(|value| value.type_of() == AXValueGetTypeID()) {
            AXValueGetValue(
                value.as_CFTypeRef().cast_mut().cast(),
                kind,
                (&raw mut unpacked).cast(),
            );
        }
    }
    unpacked
}
